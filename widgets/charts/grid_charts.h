#pragma once

#include "metrics/grid/grid_analysis.h"

#include <QWidget>

class QCustomPlot;

namespace cnm::inline widgets_charts {

enum class GridChart : uint8_t { Interaction, Shares, Effects, Pareto, Beams, Epochs };
inline constexpr std::array allGridCharts{GridChart::Interaction, GridChart::Shares, GridChart::Effects,
                                          GridChart::Pareto,      GridChart::Beams,  GridChart::Epochs};

/// One chart of an analysis. Where the table lacks what it needs, it says so.
class GridChartView : public QWidget {
    Q_OBJECT

public:
    explicit GridChartView(GridChart kind);

    void setAnalysis(GridAnalysis analysis);

    [[nodiscard]] bool isEmpty() const { return m_isEmpty; }

    /// Draws it as vectors, at the painter's origin.
    void paintOn(QPainter& painter, QSize size) const;

protected:
    void changeEvent(QEvent* event) override;

private:
    void redraw();

    GridChart m_kind;
    GridAnalysis m_analysis;
    QCustomPlot* m_plot;
    bool m_isEmpty = true;
};

} // namespace cnm::inline widgets_charts
