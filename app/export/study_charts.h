#pragma once

#include "study/report/report.h"
#include "widgets/painters/theme.h"

#include <QPainter>

#include <functional>

namespace cnm::inline exports {

/// A band across a sheet of charts, which no page break may cut. It is painted from the painter's origin.
struct ChartStrip {
    int height = 0;
    std::function<void(QPainter&, const Theme&)> paint;
    int heightKept = 0; ///< Of the strips after it that belong on its page.
};

/// By a system's place in its study.
QColor systemColour(int system);

/// For each criterion: the verdict, the ranking with its intervals, and stacked bars.
std::vector<ChartStrip> rankingCharts(const StudyReport& report, int width);

/// The paper's pies.
std::vector<ChartStrip> pieCharts(const StudyReport& report, int width);

} // namespace cnm::inline exports
