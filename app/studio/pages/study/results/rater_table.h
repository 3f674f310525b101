#pragma once

#include "study/report/report.h"
#include "study/standing.h"

#include <QTreeWidget>

namespace cnm::inline studio_pages {

/// Each rater's progress and conduct, with a tick for whether they count.
class RaterTable : public QTreeWidget {
    Q_OBJECT

public:
    RaterTable();

    void fill(const StudyStanding& standing, const StudyReport& report);
    /// -1 for none.
    [[nodiscard]] int currentRater() const { return indexOfTopLevelItem(currentItem()); }

Q_SIGNALS:
    void excluded(int rater, bool isExcluded);
};

} // namespace cnm::inline studio_pages
