#include "widgets/painters/figures/swap_panes.h"

#include "trace/box_overlap.h"
#include "widgets/painters/region_painter.h"

#include <QPainterPath>

namespace cnm::inline widgets_painters {
namespace {

constexpr double paneLine = 16;

struct Portion {
    QString label;
    double value = 0;
    QString figure; ///< The value as it is written.
    bool isOfPhoto = true;
};

using Portions = std::vector<Portion>;

/// The two regions with the largest values, and the rest as one. After the first, those under `least` are left out.
Portions largestRegions(const Trace& trace, const std::vector<float>& values, double least, QString (*written)(double))
{
    Portions portions;
    for (const int region : largestFirst(values)) {
        if (portions.size() < 3) {
            portions.push_back({portions.size() < 2 ? regionName(trace, region) : tr("other regions")});
        }
        portions.back().value += values[region];
        portions.back().figure = written(portions.back().value);
    }
    while (portions.size() > 1 && std::abs(portions.back().value) < least) {
        portions.pop_back();
    }
    return portions;
}

QString listOf(const Portions& portions)
{
    QStringList parts;
    std::ranges::transform(portions, std::back_inserter(parts),
                           [](const Portion& one) { return one.label + " " + one.figure; });
    return parts.join(", ");
}

void paintPortionLabel(QPainter& painter, const Theme& theme, const Portion& portion, const QRectF& line)
{
    painter.setPen(theme.text);
    painter.drawText(line, Qt::AlignRight | Qt::AlignVCenter, portion.figure);
    painter.setPen(theme.faintText);
    const double taken = QFontMetricsF(painter.font()).horizontalAdvance(portion.figure + " ");
    drawElided(painter, line.adjusted(0, 0, -taken, 0), Qt::AlignLeft, portion.label);
}

/// What the attention is made of. AoA's is counted in heads, each for the region that it looks at most.
Portions sourcesOf(const Trace& trace, const AttentionTrace& attention)
{
    Portions sources;
    if (trace.grid.cells() > 0) {
        const double share = 1 - attention.sentinel.value_or(0);
        sources = {{tr("the grid's cells"), share, percent(share)}};
    } else if (attention.heads.empty() || attention.weights.empty()) {
        sources = largestRegions(trace, attention.weights, 0.005, percent);
    } else {
        std::vector<float> heads(attention.weights.size());
        for (const RegionWeights& head : attention.heads) {
            ++heads.at(std::ranges::max_element(head) - head.begin());
        }
        sources = largestRegions(trace, heads, 1,
                                 [](double count) { return count == 1 ? tr("1 head") : tr("%1 heads").arg(count); });
        std::ranges::for_each(sources, [&](Portion& one) { one.value /= static_cast<double>(attention.heads.size()); });
    }
    if (attention.sentinel) {
        sources.push_back({tr("sentinel"), *attention.sentinel, percent(*attention.sentinel), false});
    }
    return sources;
}

/// Each source is a band as thick as its share. They join, and all grow thinner where they pass a gate or a filter.
void paintSourceBands(QPainter& painter, const Theme& theme, const QRectF& room, const Portions& sources,
                      const AttentionTrace& attention, Module module, const QString& word)
{
    const double trunk = std::min(56.0, 0.45 * room.height());
    const double passed = attention.gate.value_or(1);
    const double middle = room.top() + (std::min(120.0, room.height()) / 2);
    const double start = room.left() + std::min(130.0, 0.45 * room.width());
    const auto along = [&](double share) { return std::lerp(start, room.right(), share); };
    const auto slotOf = [&](const Portion& source) { return std::max(paneLine, source.value * trunk) + 3; };
    double slotTop = middle;
    std::ranges::for_each(sources, [&](const Portion& source) { slotTop -= slotOf(source) / 2; });
    for (double offset = -trunk / 2, alpha = 0.9; const Portion& source : sources) {
        const double thickness = source.value * trunk;
        const double from = slotTop + (slotOf(source) / 2);
        const double to = middle + offset + (thickness / 2);
        QPainterPath band({start, from - (thickness / 2)});
        const auto bendTo = [&](QPointF end) {
            band.cubicTo({along(0.18), band.currentPosition().y()}, {along(0.18), end.y()}, end);
        };
        bendTo({along(0.36), to - (thickness / 2)});
        for (const QPointF& corner :
             {QPointF(along(0.56), offset), QPointF(along(0.56), offset * passed),
              QPointF(along(0.88), offset * passed), QPointF(along(0.88), (offset + thickness) * passed),
              QPointF(along(0.56), (offset + thickness) * passed), QPointF(along(0.56), offset + thickness),
              QPointF(along(0.36), offset + thickness)}) {
            band.lineTo(corner + QPointF(0, middle));
        }
        bendTo({start, from + (thickness / 2)});
        painter.fillPath(band, source.isOfPhoto ? withAlpha(theme.of(module), alpha) : withAlpha(theme.faintText, 0.7));
        paintPortionLabel(painter, theme, source, {room.left(), slotTop, start - room.left() - 6, slotOf(source)});
        slotTop += slotOf(source);
        offset += thickness;
        alpha *= 0.6;
    }
    const double tip = (trunk * passed / 2) + 6;
    painter.setPen(Qt::NoPen);
    painter.setBrush(theme.of(module));
    painter.drawPolygon(QPolygonF({{along(0.88), middle - tip}, {along(1), middle}, {along(0.88), middle + tip}}));
    painter.setPen(theme.of(module));
    const double reach = (trunk / 2) + 7;
    painter.drawText(QRectF(room.left(), middle + reach, room.width(), paneLine), Qt::AlignRight,
                     tr("%1, at “%2”").arg(moduleTitle(module), word));
    if (attention.gate) {
        const bool isFilter = !attention.heads.empty();
        const double opening = isFilter ? 0 : trunk * passed / 2;
        QPen bars(theme.text, 5, Qt::SolidLine, Qt::FlatCap);
        if (isFilter) {
            bars.setDashPattern({1 - passed, passed});
        }
        painter.setPen(bars);
        painter.drawLines({QLineF(along(0.56), middle - opening, along(0.56), middle - reach),
                           QLineF(along(0.56), middle + opening, along(0.56), middle + reach)});
        painter.drawText(QRectF(along(0.12), middle - reach - paneLine, along(1) - along(0.12), paneLine),
                         Qt::AlignHCenter, (isFilter ? tr("filter %1") : tr("gate %1")).arg(percent(passed)));
    }
}

SwapPane notePane(const QString& title, const QString& note)
{
    return {title, note, 1, [note](QPainter& painter, const Theme& theme, const QRectF& room) {
                painter.setPen(theme.faintText);
                painter.drawText(room, Qt::TextWordWrap, note);
            }};
}

double paneWidthFor(const QImage& photo)
{
    return std::clamp(0.9 * photo.width() / photo.height(), 0.7, 1.15);
}

QRectF photoPlaceIn(const QRectF& room, const QImage& photo)
{
    return QRectF(room.topLeft(), fittedIn(photo.size(), room).size()).toRect();
}

} // namespace

bool isSameThing(const Region& one, const Region& other)
{
    return one.kind == other.kind && intersectionOverUnion(one.box, other.box) > 0.8F;
}

QString placeOfLook(const TraceFrame& frame)
{
    const int region = attentionAt(frame, frame.word).strongestRegion();
    if (region == noRegion) {
        return frame.trace->grid.cells() > 0 ? tr("its grid") : tr("no region");
    }
    const QString name = regionName(*frame.trace, region);
    return name.isEmpty() || name.back().isDigit() ? name : tr("the %1").arg(name);
}

SwapPane lookPane(const QString& name, const TraceFrame& frame, const QImage& photo)
{
    return {name, tr("It looks at %1").arg(placeOfLook(frame)), paneWidthFor(photo),
            [=](QPainter& painter, const Theme& /*theme*/, const QRectF& room) {
                drawPhoto(painter, photoPlaceIn(room, photo), photo);
                paintAttentionAlone(painter, frame, photoPlaceIn(room, photo));
            }};
}

SwapPane accountPane(const TraceFrame& frame, float scale)
{
    const Word& word = frame.wordAt(frame.word);
    const auto withSign = [](double term) { return QString::asprintf("%+.1f", term).replace('-', "−"); };
    Portions terms;
    if (word.account) {
        terms = largestRegions(*frame.trace, word.account->regions, 0.05, withSign);
        terms.push_back({tr("habit"), word.account->habit, withSign(word.account->habit), false});
    } else {
        terms = {{qText(word.text), word.probability * scale, percent(word.probability)}};
        for (const Candidate& other : std::span(word.candidates).first(std::min<size_t>(3, word.candidates.size()))) {
            terms.push_back({qText(other.text), other.probability * scale, percent(other.probability), false});
        }
    }
    const Module module = frame.layerAt(frame.word).speakingModule();
    const auto paint = [=](QPainter& painter, const Theme& theme, const QRectF& room) {
        QRectF line(room.topLeft(), QSizeF(room.width(), paneLine));
        for (const Portion& term : terms) {
            paintPortionLabel(painter, theme, term, line);
            const QColor colour = term.isOfPhoto ? theme.of(module) : theme.faintText;
            // A term that speaks against the word is hollow.
            painter.setPen(colour);
            painter.setBrush(term.value < 0 ? QBrush() : colour);
            painter.drawRect(QRectF(line.bottomLeft() + QPointF(0.5, 1),
                                    QSizeF(line.width() * std::min(1.0, std::abs(term.value) / scale), 4)));
            line.translate(0, std::min(28.0, room.height() / 4));
        }
    };
    return {word.account ? tr("Why “%1” (%2)").arg(qText(word.text), percent(word.probability))
                         : tr("Its likeliest words"),
            listOf(terms), 1.15, paint};
}

SwapPane mechanismPane(const TraceFrame& frame)
{
    const LayerTrace& layer = frame.layerAt(frame.word);
    const AttentionTrace& attention = layer.leadingAttention();
    QString title = tr("No gate: all of it passes");
    if (!layer.looksAtPhoto()) {
        title = tr("%1 speaks in its place").arg(moduleTitle(layer.speakingModule()));
    } else if (attention.sentinel) {
        title = tr("A sentinel gives %1 to its memory").arg(percent(*attention.sentinel));
    } else if (attention.gate) {
        title = (attention.heads.empty() ? tr("One gate lets %1 through") : tr("A filter passes %1 on average"))
                    .arg(percent(*attention.gate));
    }
    const Portions sources = sourcesOf(*frame.trace, attention);
    return {title, listOf(sources), 2.15, [=](QPainter& painter, const Theme& theme, const QRectF& room) {
                painter.setOpacity(layer.looksAtPhoto() ? 1 : 0.3);
                paintSourceBands(painter, theme, room, sources, attention, layer.leadingModule(),
                                 qText(frame.wordAt(frame.word).text));
                painter.setOpacity(1);
            }};
}

SwapPane featureMapPane(const Trace& trace, const QImage& photo)
{
    const QString title = tr("What it sees");
    const auto [rows, columns] = trace.featureMap.size;
    if (trace.featureMap.colours.empty()) {
        return notePane(title, tr("This result has no feature map."));
    }
    // It is enlarged here, since every viewer would blur the cells.
    const QImage cells = QImage(trace.featureMap.colours.data(), columns, rows, 3L * columns, QImage::Format_RGB888)
                             .convertToFormat(QImage::Format_RGB32)
                             .scaled(photo.size());
    QImage seen = photo.convertToFormat(QImage::Format_Grayscale8).convertToFormat(QImage::Format_RGB32);
    QPainter tint(&seen);
    tint.setOpacity(0.6);
    tint.drawImage(0, 0, cells);
    tint.end();
    return {title,
            tr("The backbone's feature map has %1 × %2 cells. Those that it takes for alike have like colours.")
                .arg(columns)
                .arg(rows),
            paneWidthFor(photo), [seen](QPainter& painter, const Theme& /*theme*/, const QRectF& room) {
                drawPhoto(painter, photoPlaceIn(room, seen), seen);
            }};
}

SwapPane regionNamesPane(const Trace& trace, const Trace& other)
{
    QStringList lines;
    std::vector<bool> isNew;
    for (const Region& region : trace.regions) {
        if (region.matches.empty()) {
            continue;
        }
        QStringList names;
        std::ranges::transform(region.matches, std::back_inserter(names), qText);
        const QString kind = region.kind == RegionKind::Whole ? tr("picture") : tr("background");
        lines << (region.label.empty() ? kind : qText(region.label)) + ": " + names.join(", ");
        const auto same = std::ranges::find_if(other.regions, std::bind_front(isSameThing, region));
        isNew.push_back(same != other.regions.end() && !same->matches.empty() &&
                        same->matches.front() != region.matches.front());
    }
    const QString title = tr("Names it offers");
    if (lines.isEmpty()) {
        return notePane(title, tr("This model does not name its regions."));
    }
    const auto paint = [=](QPainter& painter, const Theme& theme, const QRectF& room) {
        const QFontMetricsF metrics(painter.font());
        QRectF line(room.topLeft(), QSizeF(room.width(), paneLine));
        for (int index = 0; index < lines.size(); ++index, line.translate(0, paneLine)) {
            painter.setPen(theme.faintText);
            if (index + 1 < lines.size() && line.bottom() + paneLine > room.bottom()) {
                drawElided(painter, line, Qt::AlignLeft, tr("and %1 more").arg(lines.size() - index));
                break;
            }
            const QString label = lines[index].section(": ", 0, 0) + ": ";
            drawElided(painter, line, Qt::AlignLeft, label);
            const QRectF rest = line.adjusted(metrics.horizontalAdvance(label), 0, 0, 0);
            QString names = lines[index].section(": ", 1);
            while (names.contains(", ") && metrics.horizontalAdvance(names) > rest.width()) {
                names = names.section(", ", 0, -2);
            }
            if (isNew[index]) {
                const double best = metrics.horizontalAdvance(names.section(", ", 0, 0));
                painter.fillRect(QRectF(rest.left() - 1, rest.top() + 1, best + 2, paneLine - 1) & line, theme.marker);
            }
            painter.setPen(theme.text);
            drawElided(painter, rest, Qt::AlignLeft, names);
        }
    };
    return {title, lines.join('\n'), 1.45, paint};
}

} // namespace cnm::inline widgets_painters
