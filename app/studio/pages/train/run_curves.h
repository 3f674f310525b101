#pragma once

#include "studio/pages/train/run_list.h"
#include "widgets/charts/curve_chart.h"
#include "widgets/controls/controls.h"

#include <array>

namespace cnm::inline studio_pages {

class SampleCaptions;

/// How some runs are going: their curves, and the current one's captions of a few photos.
class RunCurves : public QWidget {
    Q_OBJECT

public:
    RunCurves();

    void showRuns(const RunList& runs);

private:
    std::array<CurveChart*, 3> m_charts{};
    std::array<QLabel*, 3> m_notes{};
    SampleCaptions* m_samples;
};

} // namespace cnm::inline studio_pages
