#pragma once

#include "metrics/grid/grid_analysis.h"
#include "widgets/painters/theme.h"

class QCustomPlot;

namespace cnm::inline widgets_charts {

enum class GridChart : uint8_t { Scores, Interaction, Shares, Effects, Pareto, Beams, Epochs };
inline constexpr std::array allGridCharts{GridChart::Scores,  GridChart::Interaction, GridChart::Shares,
                                          GridChart::Effects, GridChart::Pareto,      GridChart::Beams,
                                          GridChart::Epochs};

/// Where a cell is drawn, in the chart's coordinates.
struct CellSpot {
    size_t cell = 0;
    QPointF centre;
};

/// On a cleared plot. Returns false if the table lacks what the chart needs.
bool drawGridChart(QCustomPlot& plot, GridChart kind, const GridAnalysis& analysis, const Theme& theme,
                   std::vector<CellSpot>& spots);

/// Its name and its numbers, on a line each.
QString describeCell(const GridAnalysis& analysis, const GridCell& cell);

} // namespace cnm::inline widgets_charts
