#include "export/study_charts.h"

#include "export/figures/pie_painter.h"
#include "study/design.h"
#include "study/report/report_tables.h"

#include <QObject>
#include <QRegularExpression>

#include <ranges>

namespace cnm::inline exports {
namespace {

constexpr int rowHeight = 26;
constexpr int widthForTwoColumns = 900;
constexpr int widthOfOneChart = 560;

struct Row {
    std::function<void(QPainter&, const Theme&, const QRectF&)> paint;
    std::vector<std::pair<QString, double>> texts; ///< Each wraps in its share of the width, and so sets the height.
};

struct Chart {
    QString name; ///< For its file.
    std::vector<Row> rows;
};

struct ChartGroup {
    QString subject;
    QString heading;
    std::vector<Chart> rankings;
    std::vector<Chart> shares; ///< Beside them, if there is room.
};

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

/// Between words, unless one of them is wider than the room.
int wrappingOf(const QFont& font, double width, const QString& text)
{
    const bool fits = QFontMetricsF(font).boundingRect({0, 0, width, 0}, Qt::TextWordWrap, text).width() <= width;
    return fits ? Qt::TextWordWrap : Qt::TextWrapAnywhere;
}

int heightOfText(const QFont& font, double width, const QString& text)
{
    return qCeil(QFontMetricsF(font).boundingRect({0, 0, width, 0}, wrappingOf(font, width, text), text).height());
}

void write(QPainter& painter, const QColor& colour, const QRectF& room, Qt::Alignment side, const QString& text,
           bool isBold = false)
{
    const QFont font = sizedFont(QFont(), 12, isBold ? QFont::DemiBold : QFont::Normal);
    painter.setPen(colour);
    painter.setFont(font);
    painter.drawText(room,
                     static_cast<int>(side | Qt::AlignAbsolute | Qt::AlignVCenter) | Qt::TextDontClip |
                         wrappingOf(font, room.width(), text.simplified()),
                     text.simplified());
}

int heightOfRow(const Row& row, double width)
{
    int height = rowHeight;
    for (const auto& [text, share] : row.texts) {
        height = std::max(height,
                          8 + heightOfText(sizedFont(QFont(), 12, QFont::DemiBold), share * width, text.simplified()));
    }
    return height;
}

Row titleRow(const QString& title)
{
    return {[title](QPainter& painter, const Theme& theme, const QRectF& row) {
                write(painter, theme.faintText, row, Qt::AlignLeft, title);
            },
            {{title, 1}}};
}

/// From one share of the row's width to another.
QRectF part(const QRectF& row, double from, double to)
{
    return {row.left() + (from * row.width()), row.top(), (to - from) * row.width(), row.height()};
}

void paintBar(QPainter& painter, const QRectF& room, const std::vector<Segment>& segments)
{
    const double margin = 3 + ((room.height() - rowHeight) / 2);
    double total = 0;
    std::ranges::for_each(segments, [&](const Segment& segment) { total += segment.count; });
    for (double before = 0; const Segment& segment : segments) {
        const QRectF box =
            part(room, before / total, (before + segment.count) / total).adjusted(0, margin, -1, -margin);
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
    const auto paint = [=](QPainter& painter, const Theme& theme, const QRectF& row) {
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
    return {paint, {{system, 0.26}, {figure, 0.28}}};
}

/// Both rankings of a criterion share one axis.
std::vector<Row> rankingRows(const StudyReport& report, const CriterionResult& criterion, const RankedSystems& ranking,
                             const QString& title)
{
    std::vector rows{titleRow(title)};
    Interval axis{ranking.front().second.value - 0.01, ranking.front().second.value + 0.01};
    for (const RankedSystems* either : {&criterion.ranking, &criterion.atEqualLength}) {
        for (const auto& [system, estimate] : *either) {
            axis = {std::min(axis.low, estimate.interval.low), std::max(axis.high, estimate.interval.high)};
        }
    }
    for (const std::string& system : report.systems) {
        if (const auto entry = std::ranges::find(ranking, system, &RankedSystems::value_type::first);
            entry != ranking.end()) {
            rows.push_back(intervalRow(qText(system), colourOf(report, system), entry->second, axis,
                                       qText(scoreWithInterval(entry->second))));
        }
    }
    return rows;
}

std::vector<Row> voteRows(const StudyReport& report, const CriterionResult& criterion)
{
    std::vector rows{titleRow(QObject::tr("Share of the votes. Grey is a tie, and a name in bold leads clearly."))};
    for (const Pie& pair : piesOf(report, criterion)) {
        const auto paint = [pair](QPainter& painter, const Theme& theme, const QRectF& row) {
            write(painter, theme.text, part(row, 0, 0.21), Qt::AlignRight, pair.one,
                  pair.hasClearLead && pair.wins > pair.losses);
            write(painter, theme.text, part(row, 0.79, 1), Qt::AlignLeft, pair.other,
                  pair.hasClearLead && pair.wins < pair.losses);
            paintBar(painter, part(row, 0.225, 0.775),
                     {{pair.wins, pair.oneColour},
                      {pair.ties + pair.identical, QColor(0xC4C8CF)},
                      {pair.losses, pair.otherColour}});
        };
        rows.push_back({paint, {{pair.one, 0.21}, {pair.other, 0.21}}});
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
        const auto paint = [segments, name = qText(system)](QPainter& painter, const Theme& theme, const QRectF& row) {
            write(painter, theme.text, part(row, 0, 0.26), Qt::AlignRight, name);
            paintBar(painter, part(row, 0.28, 1), segments);
        };
        rows.push_back({paint, {{qText(system), 0.26}}});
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
        rows.push_back({[=](QPainter& painter, const Theme& theme, const QRectF& row) {
            intervalRow(qText(one.module).toUpper(), theme.of(moduleNamed(one.module).value_or(Module::Function)),
                        one.rate, {0, highest},
                        QObject::tr("%1, or %2 of %3").arg(percent(one.rate.value)).arg(one.marked).arg(one.words))
                .paint(painter, theme, row);
        }});
    }
    return rows;
}

std::vector<ChartGroup> chartGroupsOf(const StudyReport& report)
{
    std::vector<ChartGroup> groups;
    for (const CriterionResult& criterion : report.criteria) {
        const QString title = criterion.isScored ? QObject::tr("Mean score%1, with its 95% interval")
                                                 : QObject::tr("Strength%1, with its 95% interval");
        const QString scale = criterion.isScored ? "" : QObject::tr(". Higher wins more often, and 0 is average.");
        ChartGroup& group = groups.emplace_back(qText(criterion.name), qText(verdictOf(criterion)));
        group.rankings.push_back({"ranking", rankingRows(report, criterion, criterion.ranking, title.arg("") + scale)});
        if (!criterion.atEqualLength.empty()) {
            group.rankings.push_back(
                {"ranking-at-equal-length",
                 rankingRows(report, criterion, criterion.atEqualLength, title.arg(QObject::tr(" at equal length")))});
        }
        group.shares.push_back(
            {"shares", criterion.isScored ? scoreRows(report, criterion) : voteRows(report, criterion)});
    }
    for (const SystemErrors& errors : report.errors) {
        if (!errors.byModule.empty()) {
            groups.push_back({qText(errors.system),
                              QObject::tr("Which module spoke the wrong words of %1?").arg(qText(errors.system)),
                              {{"modules", moduleRows(errors)}}});
        }
    }
    return groups;
}

/// The rows of each column go side by side.
std::vector<ChartStrip> stripsOf(std::vector<std::vector<Row>> columns, int width)
{
    constexpr double gap = 16;
    const double each = ((width + gap) / static_cast<double>(columns.size())) - gap;
    std::vector<ChartStrip> strips(std::max(columns.front().size(), columns.back().size()));
    for (size_t index = 0; index < strips.size(); ++index) {
        std::vector<Row> rows;
        int height = 0;
        for (std::vector<Row>& column : columns) {
            height = std::max(
                height,
                heightOfRow(rows.emplace_back(index < column.size() ? std::move(column[index]) : titleRow({})), each));
        }
        strips[index] = {height, [=](QPainter& painter, const Theme& theme) {
                             for (double left = 0; const Row& row : rows) {
                                 row.paint(painter, theme,
                                           QRectF(std::exchange(left, left + each + gap), 0, each, height));
                             }
                         }};
    }
    return strips;
}

Figure figureOf(const std::vector<ChartStrip>& strips, int width)
{
    QSize size(width + (2 * figureMargin), 2 * figureMargin);
    std::ranges::for_each(strips, [&](const ChartStrip& strip) { size.rheight() += strip.height; });
    return {size, [=](QPainter& painter) {
                painter.fillRect(QRect({}, size), Qt::white);
                painter.translate(figureMargin, figureMargin);
                for (const ChartStrip& strip : strips) {
                    strip.paint(painter, Theme(studioPalette(false)));
                    painter.translate(0, strip.height);
                }
            }};
}

} // namespace

ChartStrip headingStrip(const QString& text, int width, int pixels)
{
    const QFont font = sizedFont(QFont(), pixels, QFont::DemiBold);
    const int height = 22 + heightOfText(font, 0.95 * width, text);
    return {height, [=](QPainter& painter, const Theme& theme) {
                painter.setPen(theme.text);
                painter.setFont(font);
                painter.drawText(QRect(0, 16, width, height), wrappingOf(font, 0.95 * width, text), text);
            }};
}

// Okabe and Ito's colours come first, which stay apart for every kind of colour blindness.
QColor systemColour(int system)
{
    constexpr std::array<QRgb, 7> first{0x0072B2, 0xE69F00, 0x009E73, 0xCC79A7, 0xD55E00, 0x56B4E9, 0xB8A800};
    return system < std::ssize(first) ? QColor(first.at(system)) : QColor::fromHsl(system * 137 % 360, 130, 125);
}

std::vector<ChartStrip> rankingCharts(const StudyReport& report, int width)
{
    std::vector<ChartStrip> strips;
    for (const ChartGroup& group : chartGroupsOf(report)) {
        std::vector<std::vector<Row>> columns(width >= widthForTwoColumns ? 2 : 1);
        for (const auto& [charts, column] :
             {std::pair(&group.rankings, &columns.front()), std::pair(&group.shares, &columns.back())}) {
            for (const Chart& chart : *charts) {
                column->insert(column->end(), chart.rows.begin(), chart.rows.end());
            }
        }
        const std::vector<ChartStrip> rows = stripsOf(columns, width);
        ChartStrip& heading = strips.emplace_back(headingStrip(group.heading.simplified(), width));
        std::ranges::for_each(rows | std::views::take(12),
                              [&](const ChartStrip& row) { heading.heightKept += row.height; });
        strips.insert(strips.end(), rows.begin(), rows.end());
    }
    return strips;
}

std::map<std::string, Figure> separateCharts(const StudyReport& report, bool hasPies)
{
    static const QRegularExpression unsafe(R"([^\p{L}\p{M}\p{N}]+)");
    std::map<std::string, Figure> figures;
    const auto add = [&](const QString& name, std::vector<ChartStrip> strips) {
        if (report.isSimulated) {
            strips.push_back(
                stripsOf({{titleRow(QObject::tr("Simulated votes, not people's"))}}, widthOfOneChart).front());
        }
        std::string free = name.toStdString();
        for (int number = 2; figures.contains(free); ++number) {
            free = name.toStdString() + "-" + std::to_string(number);
        }
        figures[free] = figureOf(strips, widthOfOneChart);
    };
    for (ChartGroup& group : chartGroupsOf(report)) {
        group.rankings.insert(group.rankings.end(), group.shares.begin(), group.shares.end());
        for (const Chart& chart : group.rankings) {
            add(group.subject.replace(unsafe, "-").left(40) + "-" + chart.name,
                stripsOf({chart.rows}, widthOfOneChart));
        }
    }
    if (hasPies && !report.isScored()) {
        add("pies", pieCharts(report, widthOfOneChart));
    }
    return figures;
}

std::vector<ChartStrip> pieCharts(const StudyReport& report, int width)
{
    // A row has only as many pies as leave room for the longest name.
    int widest = 0;
    for (const std::string& system : report.systems) {
        widest = std::max(widest, QFontMetrics(sizedFont(QFont(), 11)).horizontalAdvance("100% " + qText(system)));
    }
    const size_t inRow = std::max(1, width / (widest + 24));
    std::vector<PieGroup> groups;
    for (const CriterionResult& criterion : report.criteria) {
        for (size_t index = 0; const Pie& pie : piesOf(report, criterion)) {
            if (index++ % inRow == 0) {
                groups.push_back({index == 1 ? qText(criterion.name) : QString()});
            }
            groups.back().pairs.push_back(pie);
        }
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
