#include "widgets/charts/grid_charts.h"

#include "widgets/charts/plot_style.h"

#include <QToolTip>

namespace cnm::inline widgets_charts {

GridChartView::GridChartView(GridChart kind) : m_kind(kind), m_plot(new QCustomPlot(this))
{
    const std::array titles{tr("The scores, with the best outlined"),
                            tr("Interaction γ: beyond the sum of the parts"),
                            tr("What the scores depend on"),
                            tr("Backbones α and attention types β"),
                            tr("Score against cost, with the Pareto front"),
                            tr("Score against beam width"),
                            tr("Epochs to the best score")};
    setAccessibleName(titles.at(static_cast<size_t>(kind)));
    setMinimumSize(240, 190);
    auto* layout = new QVBoxLayout(this);
    layout->setContentsMargins({});
    layout->addWidget(m_plot);
    auto* title = new QCPTextElement(m_plot, accessibleName(), sizedFont(font(), 12, QFont::DemiBold));
    title->setTextFlags(Qt::AlignLeft);
    m_plot->plotLayout()->insertRow(0);
    m_plot->plotLayout()->addElement(0, 0, title);
    m_plot->plotLayout()->addElement(2, 0, m_plot->legend);
    m_plot->plotLayout()->setRowStretchFactor(2, 0.001);
    m_plot->plotLayout()->setRowSpacing(0);
    m_plot->axisRect()->setMinimumMargins({4, 8, 6, 4});
    m_plot->setAutoAddPlottableToLegend(false);
    styleLegendAsRow(*m_plot);
    m_plot->legend->setWrap(4);
    m_plot->legend->setMaximumSize(10'000, 100); // An empty one would otherwise narrow the whole plot.
    connect(m_plot, &QCustomPlot::mouseMove, this, &GridChartView::pointAt);
    connect(m_plot, &QCustomPlot::mouseRelease, this, [this](const QMouseEvent* event) {
        if (const auto cell = clickableAt(event->pos()); cell && event->button() == Qt::LeftButton) {
            Q_EMIT cellClicked(*cell);
        }
    });
}

const GridCell* GridChartView::cellAt(QPoint place) const
{
    const bool hasTiles = m_kind <= GridChart::Interaction;
    const GridCell* nearest = nullptr;
    for (double least = 1; const auto& [cell, centre] : m_spots) {
        // In half tiles, or in tens of pixels.
        const double distance = hasTiles ? 2 * std::max(std::abs(m_plot->xAxis->pixelToCoord(place.x()) - centre.x()),
                                                        std::abs(m_plot->yAxis->pixelToCoord(place.y()) - centre.y()))
                                         : std::hypot(m_plot->xAxis->coordToPixel(centre.x()) - place.x(),
                                                      m_plot->yAxis->coordToPixel(centre.y()) - place.y()) /
                                               10;
        if (distance < least) {
            least = distance;
            nearest = &m_analysis.cells.at(cell);
        }
    }
    return nearest;
}

std::optional<QPoint> GridChartView::placeOf(size_t cell) const
{
    const auto spot = std::ranges::find(m_spots, cell, &CellSpot::cell);
    if (spot == m_spots.end()) {
        return std::nullopt;
    }
    return QPointF(m_plot->xAxis->coordToPixel(spot->centre.x()), m_plot->yAxis->coordToPixel(spot->centre.y()))
        .toPoint();
}

std::optional<size_t> GridChartView::clickableAt(QPoint place) const
{
    const GridCell* cell = cellAt(place);
    const size_t index = cell == nullptr ? m_isClickable.size() : cell - m_analysis.cells.data();
    return index < m_isClickable.size() && m_isClickable[index] ? std::optional(index) : std::nullopt;
}

void GridChartView::pointAt(const QMouseEvent* event)
{
    const GridCell* cell = cellAt(event->pos());
    const bool isClickable = clickableAt(event->pos()).has_value();
    m_plot->setCursor(isClickable ? Qt::PointingHandCursor : Qt::ArrowCursor);
    QToolTip::showText(event->globalPosition().toPoint(),
                       cell == nullptr
                           ? ""
                           : plainTooltip(describeCell(m_analysis, *cell) +
                                          (isClickable ? "\n" + tr("Click to caption with it in Explain.") : "")),
                       m_plot);
}

void GridChartView::setAnalysis(GridAnalysis analysis)
{
    m_analysis = std::move(analysis);
    redraw();
}

void GridChartView::paintOn(QPainter& painter, QSize size) const
{
    QPicture picture;
    QCPPainter recorder(&picture);
    recorder.setModes(QCPPainter::pmVectorized | QCPPainter::pmNoCaching | QCPPainter::pmNonCosmetic);
    m_plot->toPainter(&recorder, size.width(), size.height());
    recorder.end();
    painter.drawPicture(0, 0, picture);
}

void GridChartView::changeEvent(QEvent* event)
{
    if (event->type() == QEvent::PaletteChange) {
        redraw();
    }
}

void GridChartView::redraw()
{
    const Theme theme(palette());
    m_plot->clearPlottables();
    m_plot->clearItems();
    stylePlot(*m_plot, theme);
    m_plot->legend->setTextColor(theme.faintText);
    qobject_cast<QCPTextElement*>(m_plot->plotLayout()->element(0, 0))->setTextColor(theme.faintText);
    for (QCPAxis* axis : {m_plot->xAxis, m_plot->yAxis}) {
        axis->setTicker(QSharedPointer<QCPAxisTicker>::create());
        axis->setRangeReversed(false);
        axis->setScaleType(QCPAxis::stLinear);
        axis->grid()->setVisible(true);
    }
    m_spots.clear();
    m_isEmpty = !drawGridChart(*m_plot, m_kind, m_analysis, theme, m_spots);
    m_plot->replot(QCustomPlot::rpQueuedReplot);
}

} // namespace cnm::inline widgets_charts
