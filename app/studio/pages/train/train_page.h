#pragma once

#include "studio/common/page.h"
#include "widgets/charts/curve_chart.h"
#include "widgets/controls/notice_bar.h"

#include <array>
#include <functional>

class QLabel;
class QProgressBar;
class QPushButton;

namespace cnm::inline studio_pages {

class RunForm;
class RunList;
class SampleCaptions;

/// Starts, pauses and compares training runs.
class TrainPage : public Page {
    Q_OBJECT

public:
    explicit TrainPage(Workspace& workspace);
    ~TrainPage() override;

private:
    QLayout* layOutRuns();
    QWidget* layOutStatus();
    QLayout* layOutCharts();
    void confirmRemoval();
    void showStatus();
    void showCurves();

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
    std::array<CurveChart*, 3> m_charts{};
    QLabel* m_ciderNote;
    SampleCaptions* m_samples;
};

} // namespace cnm::inline studio_pages
