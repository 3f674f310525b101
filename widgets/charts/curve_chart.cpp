#include "widgets/charts/curve_chart.h"

#include "widgets/charts/plot_style.h"

namespace cnm::inline widgets_charts {
namespace {

/// None is a module's colour, which would suggest a meaning.
QColor colourOf(int style, const Theme& theme)
{
    constexpr std::array<QRgb, 5> onLight{0x12806F, 0xC96A00, 0x59636E, 0xBF3989, 0x7A8500};
    constexpr std::array<QRgb, 5> onDark{0x3CCFB6, 0xFFAA4D, 0xB4BDC9, 0xFF8AC8, 0xC5D24A};
    return (theme.isDark ? onDark : onLight).at(static_cast<size_t>(style) % onLight.size());
}

QCPScatterStyle markerOf(int style, const Theme& theme, double size)
{
    constexpr std::array shapes{QCPScatterStyle::ssCircle, QCPScatterStyle::ssSquare, QCPScatterStyle::ssTriangle,
                                QCPScatterStyle::ssDiamond};
    return {shapes.at(static_cast<size_t>(style) % shapes.size()), colourOf(style, theme), colourOf(style, theme),
            size};
}

} // namespace

CurveChart::CurveChart(const QString& name) : m_plot(new QCustomPlot(this)), m_note(addNote(*m_plot))
{
    setMinimumSize(150, 130);
    setAccessibleName(name);
    auto* layout = new QVBoxLayout(this);
    layout->setContentsMargins({});
    layout->addWidget(m_plot);
    m_plot->xAxis->setLabel(tr("step"));
    m_plot->xAxis->setLabelPadding(0);
    m_plot->xAxis->ticker()->setTickCount(3);
    m_plot->xAxis->grid()->setVisible(false);
    m_plot->axisRect()->setMinimumMargins({0, 6, 12, 0});
    connect(m_plot, &QCustomPlot::mouseMove, this, [this](QMouseEvent* event) {
        QToolTip::showText(event->globalPosition().toPoint(),
                           valuesAt(m_plot->xAxis->pixelToCoord(event->position().x())), this);
    });
    redraw();
}

void CurveChart::setCurves(const QList<Curve>& curves, double lastStep, const QString& whyEmpty)
{
    m_curves = curves;
    m_curves.removeIf([](const Curve& curve) { return curve.points.isEmpty(); });
    m_note->setText(whyEmpty);
    m_plot->xAxis->setRange(0, 1.04 * std::max(lastStep, 1.0));
    redraw();
}

QPixmap CurveChart::swatch(int style, const QPalette& palette)
{
    constexpr int scale = 2;
    const Theme theme(palette);
    QPixmap pixmap(24 * scale, 16 * scale);
    pixmap.fill(Qt::transparent);
    QCPPainter painter(&pixmap);
    painter.setRenderHint(QPainter::Antialiasing);
    painter.setPen(QPen(colourOf(style, theme), 2 * scale));
    painter.drawLine(QLineF(0, 8 * scale, 24 * scale, 8 * scale));
    const QCPScatterStyle marker = markerOf(style, theme, 8 * scale);
    marker.applyTo(&painter, painter.pen());
    marker.drawShape(&painter, QRectF(pixmap.rect()).center());
    return pixmap;
}

void CurveChart::changeEvent(QEvent* event)
{
    if (event->type() == QEvent::PaletteChange) {
        redraw();
    }
}

void CurveChart::redraw()
{
    const Theme theme(palette());
    stylePlot(*m_plot, theme);
    m_plot->clearGraphs();
    for (const Curve& curve : m_curves) {
        QCPGraph* graph = m_plot->addGraph();
        for (const QPointF point : curve.points) {
            graph->addData(point.x(), point.y());
        }
        graph->setPen(QPen(colourOf(curve.style, theme), curve.isCurrent ? 2.2 : 1.1,
                           curve.isDashed ? Qt::DotLine : Qt::SolidLine));
        graph->setScatterStyle(curve.isDashed ? QCPScatterStyle() : markerOf(curve.style, theme, 5));
        graph->setScatterSkip(curve.points.size() > 8 ? 3 : 0);
        for (const QPointF point : curve.points) {
            if (point.x() == curve.ringedStep) {
                QCPGraph* ring = m_plot->addGraph();
                ring->addData(point.x(), point.y());
                ring->setScatterStyle({QCPScatterStyle::ssCircle, QPen(theme.text, 1.5), QBrush(), 11});
            }
        }
    }
    m_note->setVisible(m_curves.isEmpty());
    for (QCPAxis* axis : {m_plot->xAxis, m_plot->yAxis}) {
        axis->setTickLabels(!m_curves.isEmpty());
    }
    if (!m_curves.isEmpty()) {
        m_plot->yAxis->rescale();
        m_plot->yAxis->scaleRange(1.15);
    }
    m_plot->replot(QCustomPlot::rpQueuedReplot);
}

QString CurveChart::valuesAt(double step) const
{
    QStringList lines;
    for (const Curve& curve : m_curves) {
        const QPointF nearest =
            std::ranges::min(curve.points, {}, [step](QPointF point) { return std::abs(point.x() - step); });
        lines << tr("%1: %2 at step %3")
                     .arg(curve.name, QString::number(nearest.y(), 'f', 2), QString::number(nearest.x(), 'f', 0));
    }
    return lines.isEmpty() ? QString() : plainTooltip(lines.join('\n'));
}

} // namespace cnm::inline widgets_charts
