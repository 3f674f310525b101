#pragma once

#include "base/error.h"

#include <QWidget>

#include <array>
#include <functional>

class QLabel;
class QProgressBar;
class QPushButton;

namespace cnm {

class CurveChart;
class NoticeBar;
class RunForm;
class RunList;
class SampleCaptions;

/// Starts, pauses and compares training runs.
class TrainPage : public QWidget {
    Q_OBJECT

public:
    /// Each run gets a folder in `runsFolder`.
    explicit TrainPage(const Path& runsFolder);
    ~TrainPage() override;

    /// Fills in the form to fine-tune on this data.
    void proposeData(const Path& table);

Q_SIGNALS:
    void explainRequested(const QString& name, const cnm::Path& model);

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
    QProgressBar* m_progress;
    QPushButton* m_pause;
    QPushButton* m_explain;
    QPushButton* m_remove;
    std::array<CurveChart*, 3> m_charts{};
    QLabel* m_ciderNote;
    SampleCaptions* m_samples;
};

} // namespace cnm
