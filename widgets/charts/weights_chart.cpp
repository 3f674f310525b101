#include "widgets/charts/weights_chart.h"

#include "widgets/charts/plot_style.h"

#include <ranges>

namespace cnm::inline widgets_charts {

WeightsChart::WeightsChart(Playback* playback)
    : m_playback(playback), m_plot(new QCustomPlot(this)), m_cursor(new QCPItemStraightLine(m_plot)),
      m_note(addNote(*m_plot))
{
    setMinimumHeight(150);
    setAccessibleName(tr("Module weights along the sentence"));
    auto* layout = new QVBoxLayout(this);
    layout->setContentsMargins({});
    layout->addWidget(m_plot);

    m_plot->plotLayout()->insertRow(0);
    m_plot->plotLayout()->addElement(0, 0, m_plot->legend);
    m_plot->plotLayout()->setRowStretchFactor(0, 0.001);
    m_plot->plotLayout()->setRowSpacing(0);
    styleLegendAsRow(*m_plot);

    const auto shares = QSharedPointer<QCPAxisTickerText>::create();
    shares->addTicks({0, 0.5, 1}, {"0", "50%", "100%"});
    m_plot->yAxis->setTicker(shares);
    m_plot->yAxis->setRange(-0.06, 1.06);
    m_plot->xAxis->setTickLabelRotation(-40);
    m_plot->xAxis->grid()->setVisible(false);
    m_cursor->setLayer("grid");
    m_note->setText(tr("This model has no controller"));

    connect(m_plot, &QCustomPlot::mousePress, this, [this](QMouseEvent* event) {
        m_playback->seek(qRound(m_plot->xAxis->pixelToCoord(event->position().x())));
    });
    connect(playback, &Playback::stateChanged, this, &WeightsChart::replot);
    applyTheme();
}

QList<double> WeightsChart::plotted(Module module) const
{
    QList<double> values;
    for (const QCPGraphData& point : *m_graphs.at(module)->data()) {
        values << point.value;
    }
    return values;
}

void WeightsChart::changeEvent(QEvent* event)
{
    if (event->type() == QEvent::PaletteChange) {
        applyTheme();
    }
}

void WeightsChart::makeGraphs()
{
    constexpr std::array shapes{QCPScatterStyle::ssCircle, QCPScatterStyle::ssSquare,  QCPScatterStyle::ssTriangle,
                                QCPScatterStyle::ssCross,  QCPScatterStyle::ssDiamond, QCPScatterStyle::ssStar};
    const Theme theme(palette());
    m_plot->clearGraphs();
    m_graphs.clear();
    for (const Module module : m_playback->frame().modules()) {
        const auto shape = shapes.at(m_graphs.size() % shapes.size());
        QCPGraph* graph = m_graphs[module] = m_plot->addGraph();
        graph->setName(moduleTitle(module));
        graph->setPen(QPen(withAlpha(theme.of(module), 0.7), 1.4));
        graph->setScatterStyle(QCPScatterStyle(shape, theme.of(module), theme.of(module), 6));
    }
}

void WeightsChart::applyTheme()
{
    const Theme theme(palette());
    stylePlot(*m_plot, theme);
    m_plot->legend->setTextColor(theme.faintText);
    makeGraphs();
    m_cursor->setPen(QPen(withAlpha(theme.faintText, 0.2), 14));
    replot();
}

void WeightsChart::replot()
{
    const TraceFrame& frame = m_playback->frame();
    if (!std::ranges::equal(frame.modules(), std::views::keys(m_graphs))) {
        makeGraphs();
    }
    const auto words = QSharedPointer<QCPAxisTickerText>::create();
    int longestLabel = 0;
    for (const auto& [module, graph] : m_graphs) {
        graph->data()->clear();
    }
    for (int word = 0; word < frame.wordCount(); ++word) {
        const QString text = QString::fromStdString(frame.wordAt(word).text);
        longestLabel = std::max(longestLabel, QFontMetrics(m_plot->xAxis->tickLabelFont()).horizontalAdvance(text));
        if (const auto& weights = frame.layerAt(word).modules; !weights.empty() && word < frame.revealedWords) {
            words->addTick(word, text);
            for (const auto& [module, weight] : weights) {
                m_graphs.at(module)->addData(word, weight);
            }
        }
    }
    // Room for the longest word from the start, so that the plot does not jump as words appear.
    m_plot->axisRect()->setMinimumMargins({0, 6, 4, 18 + (longestLabel * 2 / 3)});
    m_plot->xAxis->setTicker(words);
    m_plot->xAxis->setRange(-0.5, std::max(frame.wordCount(), 1) - 0.5);
    m_note->setVisible(frame.trace && frame.layerAt(0).modules.empty());
    m_cursor->setVisible(frame.trace && !m_note->visible());
    m_cursor->point1->setCoords(frame.word, 0);
    m_cursor->point2->setCoords(frame.word, 1);
    m_plot->replot(QCustomPlot::rpQueuedReplot);
}

} // namespace cnm::inline widgets_charts
