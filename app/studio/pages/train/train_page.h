#pragma once

#include "studio/common/page.h"
#include "widgets/controls/notice_bar.h"

namespace cnm::inline studio_pages {

class EvaluationView;
class RunCurves;
class RunForm;
class RunList;

/// Starts, pauses and compares training runs.
class TrainPage : public Page {
    Q_OBJECT

public:
    explicit TrainPage(Workspace& workspace);
    ~TrainPage() override;

private:
    QLayout* layOutRuns();
    QWidget* layOutStatus();
    void confirmRemoval();
    void showStatus();
    [[nodiscard]] QString statusText() const;

    RunForm* m_form;
    RunList* m_runs;
    NoticeBar* m_notice;
    QLabel* m_title;
    QLabel* m_status;
    QString m_failure; ///< The one that the notice has told of.
    QProgressBar* m_progress;
    QPushButton* m_pause;
    QPushButton* m_explain;
    QPushButton* m_remove;
    QPushButton* m_evaluate;
    RunCurves* m_curves;
    EvaluationView* m_evaluation;
    QStackedWidget* m_views;
};

} // namespace cnm::inline studio_pages
