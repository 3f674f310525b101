#pragma once

#include "widgets/charts/grid_drawing.h"

#include <QWidget>

namespace cnm::inline widgets_charts {

/// One chart of an analysis. It is empty where the table lacks what it needs.
class GridChartView : public QWidget {
    Q_OBJECT

public:
    explicit GridChartView(GridChart kind);

    void setAnalysis(GridAnalysis analysis);

    [[nodiscard]] bool isEmpty() const { return m_isEmpty; }

    /// Draws it as vectors, at the painter's origin.
    void paintOn(QPainter& painter, QSize size) const;

    /// The cell whose tile or point is at this place of the widget; null for none.
    [[nodiscard]] const GridCell* cellAt(QPoint place) const;
    /// Where this cell's first tile or point is.
    [[nodiscard]] std::optional<QPoint> placeOf(size_t cell) const;
    /// By cell: whether a click on it leads anywhere.
    void setClickable(std::vector<bool> isClickable) { m_isClickable = std::move(isClickable); }

Q_SIGNALS:
    /// Among the cells of the analysis.
    void cellClicked(size_t cell);

protected:
    void changeEvent(QEvent* event) override;

private:
    void redraw();
    void pointAt(const QMouseEvent* event);
    [[nodiscard]] std::optional<size_t> clickableAt(QPoint place) const;

    GridChart m_kind;
    GridAnalysis m_analysis;
    QCustomPlot* m_plot;
    bool m_isEmpty = true;
    std::vector<CellSpot> m_spots;
    std::vector<bool> m_isClickable;
};

} // namespace cnm::inline widgets_charts
