#include "widgets/charts/grid_charts.h"

#include "base/table.h"
#include "metrics/grid/grid_report.h"
#include "widgets/charts/plot_style.h"

namespace cnm::inline widgets_charts {
namespace {

QString tr(const char* text)
{
    return QCoreApplication::translate("GridChartView", text);
}

QString signedNumber(double value, int places)
{
    const QString text = qText(decimal(value, places));
    return text.startsWith('-') ? "−" + text.mid(1) : "+" + text;
}

/// Each method draws one chart on a cleared plot, or returns why it cannot.
class ChartDrawer {
public:
    ChartDrawer(QCustomPlot& plot, const GridAnalysis& analysis, const Theme& theme)
        : m_plot(plot), m_analysis(analysis), m_theme(theme),
          m_metric(QString::fromStdString(metricTitle(analysis.question.metric)))
    {
    }

    QString draw(GridChart kind)
    {
        const std::array charts{&ChartDrawer::interaction, &ChartDrawer::shares, &ChartDrawer::effects,
                                &ChartDrawer::pareto,      &ChartDrawer::beams,  &ChartDrawer::epochs};
        if (m_analysis.cells.empty() || (kind <= GridChart::Effects && !m_analysis.obstacle.empty())) {
            return tr("This needs a complete grid");
        }
        return (this->*charts.at(static_cast<size_t>(kind)))();
    }

private:
    static QColor colourOf(size_t series)
    {
        constexpr std::array<QRgb, 6> colours{0x1F9E8A, 0xE08A1E, 0x4C8DF6, 0xD9569B, 0x8F72D8, 0x8A9A2B};
        return colours.at(series % colours.size());
    }

    [[nodiscard]] size_t attentionOf(const GridCell& cell) const
    {
        return std::ranges::find(m_analysis.attentions, cell.attention) - m_analysis.attentions.begin();
    }

    [[nodiscard]] double backboneOf(const GridCell& cell) const
    {
        return static_cast<double>(std::ranges::find(m_analysis.backbones, cell.backbone) -
                                   m_analysis.backbones.begin());
    }

    QCPItemText* label(QPointF at, const QString& text, Qt::Alignment alignment = Qt::AlignCenter, int pixels = 11)
    {
        auto* item = new QCPItemText(&m_plot);
        item->position->setCoords(at);
        item->setText(text);
        item->setPositionAlignment(alignment);
        item->setPadding({5, 3, 5, 3});
        item->setFont(sizedFont(m_plot.font(), pixels));
        item->setColor(m_theme.text);
        item->setClipToAxisRect(false);
        item->setLayer("legend");
        return item;
    }

    static void nameTicks(QCPAxis* axis, const std::vector<std::string>& names)
    {
        const auto ticker = QSharedPointer<QCPAxisTickerText>::create();
        for (double place = 0; const std::string& name : names) {
            ticker->addTick(place++, QString::fromStdString(name).left(24));
        }
        axis->setTicker(ticker);
        axis->setRange(-0.5, static_cast<double>(names.size()) - 0.5);
        axis->setRangeReversed(axis->orientation() == Qt::Vertical);
        axis->grid()->setVisible(false);
    }

    void bar(double row, double value, const QColor& colour, const QString& text)
    {
        auto* bars = new QCPBars(m_plot.yAxis, m_plot.xAxis);
        bars->addData(row, value);
        bars->setWidth(0.66);
        bars->setPen(Qt::NoPen);
        bars->setBrush(colour);
        label({std::max(value, 0.0), row}, text, Qt::AlignLeft | Qt::AlignVCenter, 10);
    }

    /// One graph for each attention type, in the legend.
    void addSeries()
    {
        constexpr std::array shapes{QCPScatterStyle::ssDisc, QCPScatterStyle::ssSquare, QCPScatterStyle::ssTriangle,
                                    QCPScatterStyle::ssDiamond};
        for (size_t index = 0; const std::string& attention : m_analysis.attentions) {
            QCPGraph* graph = m_plot.addGraph();
            graph->setName(QString::fromStdString(attention).left(16));
            graph->setLineStyle(QCPGraph::lsNone);
            graph->setScatterStyle({shapes.at(index % shapes.size()), colourOf(index), colourOf(index), 7});
            graph->addToLegend();
            ++index;
        }
    }

    QCPGraph* seriesOf(const GridCell& cell) { return m_plot.graph(static_cast<int>(attentionOf(cell))); }

    void fitAxes(double margin)
    {
        m_plot.rescaleAxes();
        for (QCPAxis* axis : {m_plot.xAxis, m_plot.yAxis}) {
            axis->scaleRange(1 + margin);
        }
    }

    QString interaction()
    {
        nameTicks(m_plot.xAxis, m_analysis.attentions);
        nameTicks(m_plot.yAxis, m_analysis.backbones);
        const auto size = [](const GridCell& cell) { return std::abs(cell.interaction); };
        // Or a table with no interaction to speak of would be as vivid as one with much.
        const double strongest =
            std::max({size(std::ranges::max(m_analysis.cells, {}, size)), std::abs(m_analysis.mean) / 25, 1e-9});
        for (const GridCell& cell : m_analysis.cells) {
            const QPointF centre(static_cast<double>(attentionOf(cell)), backboneOf(cell));
            auto* tile = new QCPItemRect(&m_plot);
            tile->topLeft->setCoords(centre - QPointF(0.485, 0.47));
            tile->bottomRight->setCoords(centre + QPointF(0.485, 0.47));
            tile->setBrush(withAlpha(colourOf(cell.interaction > 0 ? 0 : 1), 0.05 + (0.7 * size(cell) / strongest)));
            const bool isNamed =
                cell.pairing == InteractionKind::Synergy || cell.pairing == InteractionKind::Antagonism;
            tile->setPen(isNamed ? QPen(m_theme.text, 1.5) : Qt::NoPen);
            if (m_analysis.cells.size() <= 60) {
                label(centre,
                      signedNumber(cell.interaction, m_analysis.places(1)) +
                          (isNamed ? "\n" + QString::fromStdString(interactionName(cell.pairing)) : ""),
                      Qt::AlignCenter, isNamed ? 10 : 11);
            }
        }
        return {};
    }

    QString shares()
    {
        const VarianceShares& share = m_analysis.share;
        std::vector<std::string> names{"backbone", "attention", "interaction"};
        if (m_analysis.hasRepeatedRuns()) {
            names.emplace_back("noise");
        }
        const std::array values{share.backbone, share.attention, share.interaction, share.noise};
        for (size_t row = 0; row < names.size(); ++row) {
            bar(static_cast<double>(row), 100 * values.at(row), row < 3 ? colourOf(2 + row) : m_theme.faintText,
                QString::number(100 * values.at(row), 'f', 1) + "%");
        }
        nameTicks(m_plot.yAxis, names);
        m_plot.xAxis->setRange(0, 118);
        m_plot.xAxis->setLabel(tr("Percent of the variance of %1").arg(m_metric));
        return {};
    }

    QString effects()
    {
        std::vector<std::string> names = m_analysis.backbones;
        names.insert(names.end(), m_analysis.attentions.begin(), m_analysis.attentions.end());
        double row = 0;
        for (size_t series = 2; const auto& values : {m_analysis.backboneEffects, m_analysis.attentionEffects}) {
            for (const double effect : values) {
                bar(row++, effect, colourOf(series), signedNumber(effect, m_analysis.places(1)));
            }
            ++series;
        }
        m_plot.xAxis->rescale();
        m_plot.xAxis->scaleRange(1.35);
        nameTicks(m_plot.yAxis, names);
        m_plot.xAxis->setLabel(
            tr("%1 above the mean, μ = %2").arg(m_metric).arg(m_analysis.mean, 0, 'f', m_analysis.places(2)));
        return {};
    }

    QString pareto()
    {
        const auto front = m_analysis.paretoFront();
        const bool byTime = m_analysis.question.cost == millisecondsKey;
        if (front.empty()) {
            return tr("This table has no column %1").arg(QString::fromStdString(m_analysis.question.cost));
        }
        addSeries();
        for (const GridCell& cell : m_analysis.cells) {
            if (cell.cost) {
                seriesOf(cell)->addData(*cell.cost, cell.score);
            }
        }
        QCPGraph* line = m_plot.addGraph();
        line->setLineStyle(QCPGraph::lsStepLeft);
        line->setPen(QPen(m_theme.faintText, 1, Qt::DashLine));
        fitAxes(0.25);
        if (const double cheapest = front.front().cost.value_or(0); cheapest > 0) {
            const auto doubling = QSharedPointer<QCPAxisTickerLog>::create();
            doubling->setLogBase(2);
            m_plot.xAxis->setTicker(doubling);
            m_plot.xAxis->setScaleType(QCPAxis::stLogarithmic);
            m_plot.xAxis->setRangeLower(cheapest / 2.4); // Room for the labels, on the side of the front that is empty.
        }
        double lastLabelled = -HUGE_VAL;
        for (const GridCell& cell : front) {
            const QPointF point(cell.cost.value_or(0), cell.score);
            line->addData(point.x(), point.y());
            if (point.y() - lastLabelled > m_plot.yAxis->range().size() / 16) {
                label(point, QString::fromStdString(cell.backbone), Qt::AlignBottom | Qt::AlignRight, 9);
                lastLabelled = point.y();
            }
        }
        m_plot.xAxis->setLabel(byTime ? tr("Milliseconds a photo, without the detector") : tr("Parameters, millions"));
        m_plot.yAxis->setLabel(m_metric);
        return {};
    }

    QString beams()
    {
        if (m_analysis.rankings.size() < 2) {
            return tr("This table has one beam width");
        }
        addSeries();
        const auto ticker = QSharedPointer<QCPAxisTickerText>::create();
        for (const GridCell& cell : m_analysis.cells) {
            QCPGraph* line = m_plot.addGraph();
            line->setPen(QPen(withAlpha(colourOf(attentionOf(cell)), 0.7), 1.2));
            for (const BeamRanking& ranking : m_analysis.rankings) {
                line->addData(ranking.beam, cell.byBeam.at(ranking.beam));
                seriesOf(cell)->addData(ranking.beam, cell.byBeam.at(ranking.beam));
                ticker->addTick(ranking.beam, QString::number(ranking.beam));
            }
        }
        fitAxes(0.1);
        m_plot.xAxis->setTicker(ticker);
        m_plot.xAxis->setLabel(tr("Beam width"));
        m_plot.yAxis->setLabel(m_metric);
        return {};
    }

    QString epochs()
    {
        if (std::ranges::none_of(m_analysis.cells, [](const GridCell& cell) { return cell.bestEpoch.has_value(); })) {
            return tr("This table has no column best_epoch");
        }
        addSeries();
        const auto types = static_cast<double>(m_analysis.attentions.size());
        double latest = 1;
        for (const GridCell& cell : m_analysis.cells) {
            if (cell.bestEpoch) {
                const double offset = 0.5 * (((static_cast<double>(attentionOf(cell)) + 0.5) / types) - 0.5);
                seriesOf(cell)->addData(*cell.bestEpoch, backboneOf(cell) + offset);
                latest = std::max(latest, *cell.bestEpoch);
            }
        }
        nameTicks(m_plot.yAxis, m_analysis.backbones);
        m_plot.xAxis->setRange(0, 1.1 * latest);
        m_plot.xAxis->setLabel(tr("Epochs"));
        return {};
    }

    QCustomPlot& m_plot;
    const GridAnalysis& m_analysis;
    const Theme& m_theme;
    QString m_metric;
};

} // namespace

GridChartView::GridChartView(GridChart kind) : m_kind(kind), m_plot(new QCustomPlot(this))
{
    const std::array titles{tr("Interaction γ: above or below the sum of the parts"),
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
    const QString obstacle = ChartDrawer(*m_plot, m_analysis, theme).draw(m_kind);
    m_isEmpty = !obstacle.isEmpty();
    for (QCPAxis* axis : {m_plot->xAxis, m_plot->yAxis}) {
        axis->setVisible(!m_isEmpty);
    }
    if (m_isEmpty) {
        QCPItemText* note = addNote(*m_plot);
        note->setText(obstacle);
        note->setColor(theme.faintText);
    }
    m_plot->replot(QCustomPlot::rpQueuedReplot);
}

} // namespace cnm::inline widgets_charts
