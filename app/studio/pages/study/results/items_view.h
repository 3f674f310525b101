#pragma once

#include "studio/common/job.h"
#include "study/report/photo_results.h"
#include "study/standing.h"
#include "widgets/controls/controls.h"
#include "widgets/trace/photo/photo_view.h"

class QTextBrowser;

namespace cnm::inline studio_pages {

/// The photos that have been rated, and beside them one photo with its captions and all that raters said of them.
class ItemsView : public QWidget {
    Q_OBJECT

public:
    ItemsView();

    /// `study` must last until the next call, and is null for none.
    void fill(std::shared_ptr<const StudyStanding> standing, const StudyStore* study);

Q_SIGNALS:
    void comparisonRequested(int photo);
    /// `word` counts the words of the trace.
    void wordRequested(int photo, int system, int word);

protected:
    void showEvent(QShowEvent* /*event*/) override { list(); }
    void changeEvent(QEvent* event) override;

private:
    void list();
    void showCurrent();
    /// -1 for none.
    [[nodiscard]] int currentPhoto() const;

    std::shared_ptr<const StudyStanding> m_standing;
    const StudyStore* m_study = nullptr;
    std::map<int, PhotoResult> m_results;
    Path m_shownFile;
    QComboBox* m_criterion;
    QCheckBox* m_disputed;
    QTreeWidget* m_list;
    PhotoView* m_photo;
    QTextBrowser* m_text;
    Job m_decoding;
};

} // namespace cnm::inline studio_pages
