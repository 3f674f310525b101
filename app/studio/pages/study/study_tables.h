#pragma once

#include "study/report/report.h"
#include "study/store.h"

#include <QTreeWidget>

namespace cnm::inline studio_pages {

/// Each rater's progress and conduct, with a tick for whether they count.
class RaterTable : public QTreeWidget {
    Q_OBJECT

public:
    RaterTable();

    /// `study` is null for votes from a table.
    void fill(const VoteSet& votes, const StudyReport& report, const StudyStore* study);
    /// -1 for none.
    [[nodiscard]] int currentRater() const { return indexOfTopLevelItem(currentItem()); }

Q_SIGNALS:
    void excluded(int rater, bool isExcluded);
};

/// Each photo and pair that has been judged, with its captions, its votes over all criteria, and comments.
class ItemTable : public QTreeWidget {
    Q_OBJECT

public:
    ItemTable();

    void fill(const VoteSet& votes, const StudyStore& study);
    void openCurrent();

Q_SIGNALS:
    void opened(int photo, int one, int other);
};

} // namespace cnm::inline studio_pages
