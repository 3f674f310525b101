#include "export/study_charts.h"

#include "study/design.h"
#include "study/report/report_tables.h"
#include "widgets/painters/pie_painter.h"

#include <QObject>

namespace cnm::inline exports {
namespace {

constexpr int rowHeight = 26;
constexpr int widthForTwoColumns = 900;

using Row = std::function<void(QPainter&, const Theme&, const QRectF&)>;

struct Segment {
    int count = 0;
    QColor colour;
    QString label; ///< Before its share.
};

QColor colourOf(const StudyReport& report, const std::string& system)
{
    return systemColour(report.colourOfSystem.at(system));
}

/// In the report's order of systems, so that none changes sides from one criterion to the next.
std::vector<Pie> piesOf(const StudyReport& report, const CriterionResult& criterion)
{
    const auto placeOf = [&](const std::string& system) { return std::ranges::find(report.systems, system); };
    std::vector<PairResult> pairs = criterion.pairs;
    for (PairResult& pair : pairs) {
        if (placeOf(pair.one) > placeOf(pair.other)) {
            std::swap(pair.one, pair.other);
            std::swap(pair.wins, pair.losses);
        }
    }
    std::ranges::sort(pairs, {},
                      [&](const PairResult& pair) { return std::pair(placeOf(pair.one), placeOf(pair.other)); });
    std::vector<Pie> pies;
    pies.reserve(pairs.size());
    for (const PairResult& pair : pairs) {
        pies.push_back({qText(pair.one).simplified(), qText(pair.other).simplified(), pair.wins,
                        pair.ties - pair.identical, pair.identical, pair.losses, pair.adjustedP < 0.05,
                        colourOf(report, pair.one), colourOf(report, pair.other)});
    }
    return pies;
}

void write(QPainter& painter, const QColor& colour, const QRectF& room, Qt::Alignment side, const QString& text,
           bool isBold = false)
{
    painter.setPen(colour);
    painter.setFont(sizedFont(QFont(), 12, isBold ? QFont::DemiBold : QFont::Normal));
    drawElided(painter, room, side | Qt::AlignVCenter, text.simplified());
}

Row titleRow(const QString& title)
{
    return [title](QPainter& painter, const Theme& theme, const QRectF& row) {
        write(painter, theme.faintText, row, Qt::AlignLeft, title);
    };
}

/// From one share of the row's width to another.
QRectF part(const QRectF& row, double from, double to)
{
    return {row.left() + (from * row.width()), row.top(), (to - from) * row.width(), row.height()};
}

void paintBar(QPainter& painter, const QRectF& room, const std::vector<Segment>& segments)
{
    double total = 0;
    std::ranges::for_each(segments, [&](const Segment& segment) { total += segment.count; });
    for (double before = 0; const Segment& segment : segments) {
        const QRectF box = part(room, before / total, (before + segment.count) / total).adjusted(0, 3, -1, -3);
        before += segment.count;
        if (segment.count > 0) {
            painter.fillRect(box, segment.colour);
        }
        for (const QString& text : {segment.label + percent(segment.count / total), segment.label.section(':', 0, 0)}) {
            if (QFontMetricsF(sizedFont(QFont(), 12)).horizontalAdvance(text) + 4 < box.width()) {
                write(painter, qGray(segment.colour.rgb()) > 130 ? Qt::black : Qt::white, box, Qt::AlignHCenter, text);
                break;
            }
        }
    }
}

Row intervalRow(const QString& system, const QColor& colour, const Estimate& estimate, Interval axis,
                const QString& figure)
{
    return [=](QPainter& painter, const Theme& theme, const QRectF& row) {
        const QRectF plot = part(row, 0.29, 0.69);
        const auto at = [&](double value) {
            return QPointF(plot.left() + (plot.width() * (value - axis.low) / (axis.high - axis.low)),
                           plot.center().y());
        };
        write(painter, theme.text, part(row, 0, 0.26), Qt::AlignRight, system);
        write(painter, theme.text, part(row, 0.72, 1), Qt::AlignLeft, figure);
        painter.setPen(theme.line);
        painter.drawLine(at(axis.low), at(axis.high));
        if (axis.low < 0 && axis.high > 0) {
            painter.drawLine(QPointF(at(0).x(), row.top()), QPointF(at(0).x(), row.bottom()));
        }
        painter.setPen(QPen(colour, 3, Qt::SolidLine, Qt::RoundCap));
        painter.drawLine(at(estimate.interval.low), at(estimate.interval.high));
        painter.setBrush(colour);
        painter.drawEllipse(at(estimate.value), 4, 4);
    };
}

std::vector<Row> rankingRows(const StudyReport& report, const CriterionResult& criterion)
{
    std::vector rows{
        titleRow(criterion.isScored
                     ? QObject::tr("Mean score, with its 95% interval")
                     : QObject::tr("Strength, with its 95% interval. Higher wins more often, and 0 is average."))};
    Interval axis{criterion.ranking.front().second.value - 0.01, criterion.ranking.front().second.value + 0.01};
    for (const auto& [system, estimate] : criterion.ranking) {
        axis = {std::min(axis.low, estimate.interval.low), std::max(axis.high, estimate.interval.high)};
    }
    for (const std::string& system : report.systems) {
        if (const auto entry = std::ranges::find(criterion.ranking, system, &std::pair<std::string, Margin>::first);
            entry != criterion.ranking.end()) {
            rows.push_back(intervalRow(
                qText(system), colourOf(report, system), entry->second, axis,
                qText(criterion.isScored ? scoreWithInterval(entry->second) : withInterval(entry->second, 1, 2))));
        }
    }
    return rows;
}

std::vector<Row> voteRows(const StudyReport& report, const CriterionResult& criterion)
{
    std::vector rows{titleRow(QObject::tr("Share of the votes. Grey is a tie, and a name in bold leads clearly."))};
    for (const Pie& pair : piesOf(report, criterion)) {
        rows.emplace_back([pair](QPainter& painter, const Theme& theme, const QRectF& row) {
            write(painter, theme.text, part(row, 0, 0.21), Qt::AlignRight, pair.one,
                  pair.hasClearLead && pair.wins > pair.losses);
            write(painter, theme.text, part(row, 0.79, 1), Qt::AlignLeft, pair.other,
                  pair.hasClearLead && pair.wins < pair.losses);
            paintBar(painter, part(row, 0.225, 0.775),
                     {{pair.wins, pair.oneColour},
                      {pair.ties + pair.identical, QColor(0xC4C8CF)},
                      {pair.losses, pair.otherColour}});
        });
    }
    return rows;
}

std::vector<Row> scoreRows(const StudyReport& report, const CriterionResult& criterion)
{
    std::vector rows{titleRow(QObject::tr("Share of each score, from the lowest in pale to the highest"))};
    Interval range{criterion.ranking.front().second.value - 1e-6, criterion.ranking.front().second.value};
    for (const auto& [system, counts] : criterion.scoreCounts) {
        range = {std::min(range.low, counts.begin()->first), std::max(range.high, counts.rbegin()->first)};
    }
    for (const std::string& system : report.systems) {
        if (!criterion.scoreCounts.contains(system)) {
            continue;
        }
        std::vector<Segment> segments;
        for (const QColor full = colourOf(report, system);
             const auto& [score, count] : criterion.scoreCounts.at(system)) {
            const auto paled = [white = static_cast<float>(0.8 * (range.high - score) / (range.high - range.low))](
                                   float channel) { return std::lerp(channel, 1.F, white); };
            segments.push_back({count, QColor::fromRgbF(paled(full.redF()), paled(full.greenF()), paled(full.blueF())),
                                qText(scoreText(score)) + ": "});
        }
        rows.emplace_back([segments, name = qText(system)](QPainter& painter, const Theme& theme, const QRectF& row) {
            write(painter, theme.text, part(row, 0, 0.26), Qt::AlignRight, name);
            paintBar(painter, part(row, 0.28, 1), segments);
        });
    }
    return rows;
}

std::vector<Row> moduleRows(const SystemErrors& errors)
{
    std::vector rows{
        titleRow(QObject::tr("Share of each module's words that raters marked as wrong, with its 95% interval"))};
    const double highest = std::ranges::max(errors.byModule, {}, [](const ModuleErrors& one) {
                               return one.rate.interval.high;
                           }).rate.interval.high;
    for (const ModuleErrors& one : errors.byModule) {
        rows.emplace_back([=](QPainter& painter, const Theme& theme, const QRectF& row) {
            intervalRow(qText(one.module).toUpper(), theme.of(moduleNamed(one.module)), one.rate, {0, highest},
                        QObject::tr("%1, or %2 of %3").arg(percent(one.rate.value)).arg(one.marked).arg(one.words))(
                painter, theme, row);
        });
    }
    return rows;
}

ChartStrip headingStrip(const QString& text, int width)
{
    const QFont font = sizedFont(QFont(), 15, QFont::DemiBold);
    const int height = 22 + QFontMetrics(font).boundingRect(0, 0, width * 19 / 20, 0, Qt::TextWordWrap, text).height();
    return {height, [=](QPainter& painter, const Theme& theme) {
                painter.setPen(theme.text);
                painter.setFont(font);
                painter.drawText(QRect(0, 16, width, height), Qt::TextWordWrap, text);
            }};
}

} // namespace

// Okabe and Ito's colours come first, which stay apart for every kind of colour blindness.
QColor systemColour(int system)
{
    constexpr std::array<QRgb, 7> first{0x0072B2, 0xE69F00, 0x009E73, 0xCC79A7, 0xD55E00, 0x56B4E9, 0xB8A800};
    return system < std::ssize(first) ? QColor(first.at(system)) : QColor::fromHsl(system * 137 % 360, 130, 125);
}

std::vector<ChartStrip> rankingCharts(const StudyReport& report, int width)
{
    const int columns = width >= widthForTwoColumns ? 2 : 1;
    const double columnWidth = (width - (16.0 * (columns - 1))) / columns;
    std::vector<ChartStrip> strips;
    const auto addBlock = [&](const QString& heading, std::vector<Row> left, std::vector<Row> right) {
        if (columns == 1) {
            std::ranges::move(std::exchange(right, {}), std::back_inserter(left));
        }
        const Row nothing = titleRow({});
        left.resize(std::max(left.size(), right.size()), nothing);
        right.resize(left.size(), nothing);
        strips.emplace_back(headingStrip(heading.simplified(), width)).heightKept =
            rowHeight * std::min(static_cast<int>(left.size()), 12);
        for (size_t row = 0; row < left.size(); ++row) {
            strips.push_back(
                {rowHeight, [=, one = left[row], other = right[row]](QPainter& painter, const Theme& theme) {
                     one(painter, theme, {0, 0, columnWidth, rowHeight});
                     other(painter, theme, {width - columnWidth, 0, columnWidth, rowHeight});
                 }});
        }
    };
    for (const CriterionResult& criterion : report.criteria) {
        addBlock(qText(verdictOf(criterion)), rankingRows(report, criterion),
                 criterion.isScored ? scoreRows(report, criterion) : voteRows(report, criterion));
    }
    for (const SystemErrors& errors : report.errors) {
        if (!errors.byModule.empty()) {
            addBlock(QObject::tr("Which module spoke the wrong words of %1?").arg(qText(errors.system)),
                     moduleRows(errors), {});
        }
    }
    return strips;
}

std::vector<ChartStrip> pieCharts(const StudyReport& report, int width)
{
    std::vector<PieGroup> groups;
    groups.reserve(report.criteria.size());
    for (const CriterionResult& criterion : report.criteria) {
        groups.push_back({qText(criterion.name), piesOf(report, criterion)});
    }
    const auto sheet = std::make_shared<const PieSheet>(groups, width);
    std::vector<ChartStrip> strips;
    strips.reserve(sheet->rowCount());
    for (int row = 0; row < sheet->rowCount(); ++row) {
        strips.push_back({PieSheet::rowHeight, [sheet, row](QPainter& painter, const Theme& theme) {
                              sheet->paintRow(painter, theme, row);
                          }});
    }
    return strips;
}

} // namespace cnm::inline exports
