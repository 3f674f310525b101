#include "widgets/charts/grid_drawing.h"

#include "base/table.h"
#include "metrics/grid/grid_report.h"
#include "spec/attention_types.h"
#include "widgets/charts/plot_style.h"

namespace cnm::inline widgets_charts {
namespace {

QString signedNumber(double value, int places)
{
    const QString text = qText(decimal(value, places));
    return text.startsWith('-') ? "−" + text.mid(1) : "+" + text;
}

/// Each method draws one chart on a cleared plot, or returns false if the table lacks what that needs.
class ChartDrawer {
public:
    ChartDrawer(QCustomPlot& plot, const GridAnalysis& analysis, const Theme& theme, std::vector<CellSpot>& spots)
        : m_spots(spots), m_plot(plot), m_analysis(analysis), m_theme(theme),
          m_metric(qText(metricTitle(analysis.question.metric)))
    {
    }

    bool draw(GridChart kind)
    {
        const std::array charts{&ChartDrawer::scores,  &ChartDrawer::interaction, &ChartDrawer::shares,
                                &ChartDrawer::effects, &ChartDrawer::pareto,      &ChartDrawer::beams,
                                &ChartDrawer::epochs};
        if (m_analysis.cells.empty() ||
            (kind >= GridChart::Interaction && kind <= GridChart::Effects && !m_analysis.obstacle.empty())) {
            return false;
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

    /// Our attention types keep their colours and shapes from table to table. Others take those that are left.
    [[nodiscard]] size_t styleOf(const std::string& attention) const
    {
        const auto ownPlace = [](const std::string& name) {
            return static_cast<size_t>(std::ranges::find_if(attentionTypes,
                                                            [&](const AttentionType& type) {
                                                                return qText(name).compare(type.title,
                                                                                           Qt::CaseInsensitive) == 0;
                                                            }) -
                                       attentionTypes.begin());
        };
        const auto before =
            std::count_if(m_analysis.attentions.begin(), std::ranges::find(m_analysis.attentions, attention),
                          [&](const std::string& name) { return ownPlace(name) == attentionTypes.size(); });
        return ownPlace(attention) + (ownPlace(attention) == attentionTypes.size() ? before : 0);
    }

    void addSpot(const GridCell& cell, QPointF centre)
    {
        m_spots.push_back({static_cast<size_t>(&cell - m_analysis.cells.data()), centre});
    }

    void addPoint(const GridCell& cell, double x, double y)
    {
        m_plot.graph(static_cast<int>(attentionOf(cell)))->addData(x, y);
        addSpot(cell, {x, y});
    }

    void addTile(const GridCell& cell, const QColor& colour, const QString& text, bool isOutlined)
    {
        const QPointF centre(static_cast<double>(attentionOf(cell)), backboneOf(cell));
        auto* tile = new QCPItemRect(&m_plot);
        tile->topLeft->setCoords(centre - QPointF(0.485, 0.47));
        tile->bottomRight->setCoords(centre + QPointF(0.485, 0.47));
        tile->setBrush(colour);
        tile->setPen(isOutlined ? QPen(m_theme.text, 1.5) : Qt::NoPen);
        if (m_analysis.cells.size() <= 60) {
            label(centre, text, Qt::AlignCenter, text.contains('\n') ? 10 : 11);
        }
        addSpot(cell, centre);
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
            ticker->addTick(place++, qText(name).left(24));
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
        for (const std::string& attention : m_analysis.attentions) {
            const size_t index = styleOf(attention);
            QCPGraph* graph = m_plot.addGraph();
            graph->setName(qText(attention).left(16));
            graph->setLineStyle(QCPGraph::lsNone);
            graph->setScatterStyle({shapes.at(index % shapes.size()), colourOf(index), colourOf(index), 7});
            graph->addToLegend();
        }
    }

    void fitAxes(double margin)
    {
        m_plot.rescaleAxes();
        for (QCPAxis* axis : {m_plot.xAxis, m_plot.yAxis}) {
            axis->scaleRange(1 + margin);
        }
    }

    bool scores()
    {
        nameTicks(m_plot.xAxis, m_analysis.attentions);
        nameTicks(m_plot.yAxis, m_analysis.backbones);
        const auto [worst, best] = std::ranges::minmax(m_analysis.cells, {}, &GridCell::score);
        const double range = std::max({best.score - worst.score, std::abs(best.score) / 25, 1e-9});
        for (const GridCell& cell : m_analysis.cells) {
            addTile(cell, withAlpha(colourOf(2), 0.05 + (0.7 * (cell.score - worst.score) / range)),
                    qText(decimal(cell.score, m_analysis.places(1))), cell.score == best.score);
        }
        m_plot.xAxis->setLabel(m_metric);
        return true;
    }

    bool interaction()
    {
        nameTicks(m_plot.xAxis, m_analysis.attentions);
        nameTicks(m_plot.yAxis, m_analysis.backbones);
        const auto size = [](const GridCell& cell) { return std::abs(cell.interaction); };
        // Or a table with no interaction to speak of would be as vivid as one with much.
        const double strongest =
            std::max({size(std::ranges::max(m_analysis.cells, {}, size)), std::abs(m_analysis.mean) / 25, 1e-9});
        for (const GridCell& cell : m_analysis.cells) {
            const bool isNamed =
                cell.pairing == InteractionKind::Synergy || cell.pairing == InteractionKind::Antagonism;
            addTile(cell, withAlpha(colourOf(cell.interaction > 0 ? 0 : 1), 0.05 + (0.7 * size(cell) / strongest)),
                    signedNumber(cell.interaction, m_analysis.places(1)) +
                        (isNamed ? "\n" + qText(interactionName(cell.pairing)) : ""),
                    isNamed);
        }
        return true;
    }

    bool shares()
    {
        std::vector<std::string> names;
        const auto valuesOf = [](const VarianceShares& shares) {
            return std::array{shares.backbone, shares.attention, shares.interaction};
        };
        const auto addBar = [&](double share, const QColor& colour, const std::string& name) {
            bar(static_cast<double>(names.size()), 100 * share, colour, QString::number(100 * share, 'f', 1) + "%");
            names.push_back(name);
        };
        const std::array<std::string, 3> parts{"backbone", "attention", "interaction"};
        for (size_t part = 0; part < parts.size(); ++part) {
            addBar(valuesOf(m_analysis.share).at(part), colourOf(2 + part), parts.at(part));
            if (m_analysis.papersShare) {
                addBar(valuesOf(*m_analysis.papersShare).at(part), withAlpha(colourOf(2 + part), 0.3), "in the paper");
            }
        }
        if (m_analysis.hasRepeatedRuns()) {
            addBar(m_analysis.share.noise, m_theme.faintText, "seeds' noise");
        }
        nameTicks(m_plot.yAxis, names);
        m_plot.xAxis->setRange(0, 118);
        m_plot.xAxis->setLabel(tr("Percent of the variance of %1").arg(m_metric));
        return true;
    }

    bool effects()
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
        return true;
    }

    bool pareto()
    {
        const auto front = m_analysis.paretoFront();
        const bool byTime = m_analysis.question.cost == millisecondsKey;
        if (front.empty()) {
            return false;
        }
        addSeries();
        for (const GridCell& cell : m_analysis.cells) {
            if (cell.cost) {
                addPoint(cell, *cell.cost, cell.score);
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
                label(point, qText(cell.backbone), Qt::AlignBottom | Qt::AlignRight, 9);
                lastLabelled = point.y();
            }
        }
        m_plot.xAxis->setLabel(byTime ? tr("Milliseconds a photo, without the detector") : tr("Parameters, millions"));
        m_plot.yAxis->setLabel(m_metric);
        return true;
    }

    /// Beside the mean of each one's lines, and moved up where that would cover the one below.
    void nameBackbonesAt(int beam)
    {
        std::vector<std::pair<double, std::string>> means;
        for (const std::string& backbone : m_analysis.backbones) {
            const auto cells = static_cast<double>(std::ranges::count(m_analysis.cells, backbone, &GridCell::backbone));
            double mean = 0;
            for (const GridCell& cell : m_analysis.cells) {
                mean += cell.backbone == backbone ? cell.byBeam.at(beam) / cells : 0;
            }
            if (cells > 0) {
                means.emplace_back(mean, backbone);
            }
        }
        std::ranges::sort(means);
        m_plot.xAxis->setRangeUpper(beam + (0.4 * m_plot.xAxis->range().size()));
        for (double below = -HUGE_VAL; const auto& [mean, backbone] : means) {
            below = std::max(mean, below + (m_plot.yAxis->range().size() / 14));
            if (m_plot.yAxis->range().contains(below)) {
                label({static_cast<double>(beam), below}, " " + qText(backbone).left(24),
                      Qt::AlignLeft | Qt::AlignVCenter, 10);
            }
        }
    }

    bool beams()
    {
        if (m_analysis.rankings.size() < 2) {
            return false;
        }
        addSeries();
        const auto ticker = QSharedPointer<QCPAxisTickerText>::create();
        for (const GridCell& cell : m_analysis.cells) {
            QCPGraph* line = m_plot.addGraph();
            line->setPen(QPen(withAlpha(colourOf(styleOf(cell.attention)), 0.7), 1.2));
            for (const BeamRanking& ranking : m_analysis.rankings) {
                line->addData(ranking.beam, cell.byBeam.at(ranking.beam));
                addPoint(cell, ranking.beam, cell.byBeam.at(ranking.beam));
                ticker->addTick(ranking.beam, QString::number(ranking.beam));
            }
        }
        fitAxes(0.1);
        nameBackbonesAt(std::ranges::max(m_analysis.rankings, {}, &BeamRanking::beam).beam);
        m_plot.xAxis->setTicker(ticker);
        m_plot.xAxis->setLabel(tr("Beam width"));
        m_plot.yAxis->setLabel(m_metric);
        return true;
    }

    bool epochs()
    {
        if (std::ranges::none_of(m_analysis.cells, [](const GridCell& cell) { return cell.bestEpoch.has_value(); })) {
            return false;
        }
        addSeries();
        const auto types = static_cast<double>(m_analysis.attentions.size());
        double latest = 1;
        for (const GridCell& cell : m_analysis.cells) {
            if (cell.bestEpoch) {
                const double offset = 0.5 * (((static_cast<double>(attentionOf(cell)) + 0.5) / types) - 0.5);
                addPoint(cell, *cell.bestEpoch, backboneOf(cell) + offset);
                latest = std::max(latest, *cell.bestEpoch);
            }
        }
        nameTicks(m_plot.yAxis, m_analysis.backbones);
        m_plot.xAxis->setRange(0, 1.1 * latest);
        m_plot.xAxis->setLabel(tr("Epochs"));
        return true;
    }

    std::vector<CellSpot>& m_spots;
    QCustomPlot& m_plot;
    const GridAnalysis& m_analysis;
    const Theme& m_theme;
    QString m_metric;
};

} // namespace

bool drawGridChart(QCustomPlot& plot, GridChart kind, const GridAnalysis& analysis, const Theme& theme,
                   std::vector<CellSpot>& spots)
{
    return ChartDrawer(plot, analysis, theme, spots).draw(kind);
}

QString describeCell(const GridAnalysis& analysis, const GridCell& cell)
{
    QStringList lines{qText(cell.name()),
                      qText(metricTitle(analysis.question.metric) + " " + decimal(cell.score, analysis.places(1))) +
                          (cell.runs > 1 ? tr(", the mean of %1 runs").arg(cell.runs) : "")};
    if (analysis.obstacle.empty()) {
        lines << tr("%1 against what its backbone and its attention type add up to")
                     .arg(signedNumber(cell.interaction, analysis.places(1)));
    }
    QStringList beams;
    for (const auto& [beam, score] : cell.byBeam) {
        beams << tr("%1 at width %2").arg(qText(decimal(score, analysis.places(1)))).arg(beam);
    }
    lines << (beams.size() > 1 ? beams.join(", ") : "")
          << (cell.parameters ? tr("%1 million parameters").arg(*cell.parameters) : "")
          << (cell.cost && analysis.question.cost == millisecondsKey ? tr("%1 ms a photo").arg(qRound(*cell.cost)) : "")
          << (cell.bestEpoch ? tr("Best after %1 epochs").arg(*cell.bestEpoch) : "");
    lines.removeAll("");
    return lines.join('\n');
}

} // namespace cnm::inline widgets_charts
