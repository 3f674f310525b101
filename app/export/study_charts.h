#pragma once

#include "export/figures/figure.h"
#include "study/report/report.h"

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

ChartStrip headingStrip(const QString& text, int width, int pixels = 15);

/// For each criterion: the verdict, the rankings with their intervals, and stacked bars.
std::vector<ChartStrip> rankingCharts(const StudyReport& report, int width);

/// Each of those charts alone, by a name that a file can have.
std::map<std::string, Figure> separateCharts(const StudyReport& report, bool hasPies);

/// The paper's pies.
std::vector<ChartStrip> pieCharts(const StudyReport& report, int width);

} // namespace cnm::inline exports
