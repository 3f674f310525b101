#include "widgets/region_painter.h"

#include "widgets/heat_map_painter.h"

#include <QObject>
#include <QPaintEngine>
#include <QPainterPath>

#include <map>
#include <numeric>
#include <set>

namespace cnm {
namespace {

constexpr double deepestShade = 0.58;
constexpr double restingShade = 0.36; // For FUNCTION words, which come too often to black the photo out.
constexpr float weakestOutline = 0.03F;
constexpr float weakestLabel = 0.08F;
constexpr size_t maxLabels = 3;     // With links on show, only their source is labelled.
constexpr double thickestLink = 26; // Pixels, at a weight of 1.
constexpr QColor ink(12, 14, 20);

struct LitBox {
    QRectF rect;
    double brightness = 0;
};

/// The boxes' edges cut the photo into bands, and each band into cells as bright as the brightest box over them.
std::map<double, std::vector<QRectF>> cellsByBrightness(const QRectF& photo, const std::vector<LitBox>& boxes)
{
    std::set<double> columnEdges{photo.left(), photo.right()};
    std::set<double> ys{photo.top(), photo.bottom()};
    for (const LitBox& box : boxes) {
        columnEdges.insert({box.rect.left(), box.rect.right()});
        ys.insert({box.rect.top(), box.rect.bottom()});
    }
    const std::vector xs(columnEdges.begin(), columnEdges.end());
    std::map<double, std::vector<QRectF>> cells;
    for (auto y = ys.begin(); std::next(y) != ys.end(); ++y) {
        std::vector<double> band(xs.size() - 1);
        for (const auto& [rect, brightness] : boxes) {
            const bool crossesBand = rect.top() <= *y && *y < rect.bottom();
            for (size_t x = std::ranges::lower_bound(xs, rect.left()) - xs.begin(); crossesBand && xs[x] < rect.right();
                 ++x) {
                band[x] = std::max(band[x], brightness);
            }
        }
        for (size_t first = 0, end = 1; end <= band.size(); ++end) {
            if (end == band.size() || band[end] != band[first]) {
                cells[band[first]].emplace_back(QPointF(xs[first], *y), QPointF(xs[end], *std::next(y)));
                first = end;
            }
        }
    }
    return cells;
}

class RegionPainter {
public:
    RegionPainter(QPainter& painter, const TraceFrame& frame, const QRectF& photo, const QRectF& visible)
        : m_painter(painter), m_frame(frame), m_trace(*frame.trace), m_photo(photo), m_visible(visible & photo)
    {
        if (frame.previousWord >= 0 && frame.blend < 1) {
            m_words.emplace_back(frame.previousWord, 1 - frame.blend);
        }
        m_words.emplace_back(frame.word, m_words.empty() ? 1 : frame.blend);
    }

    void paintAttention()
    {
        if (m_trace.grid.cells() > 0) {
            paintHeatMap(m_painter, m_frame, m_photo);
        } else {
            shade();
        }
    }

    void paintThumbnail()
    {
        paintAttention();
        outline(gazeAt(m_frame, m_frame.word), 0.4);
    }

    void paintLinksThumbnail()
    {
        const Links links = linksFrom(m_frame, relatedRegion(m_frame));
        m_painter.fillRect(m_photo, withAlpha(ink, restingShade));
        link(links, {}, 0.4);
    }

    void paintAllOutlines()
    {
        for (int region = 0; region < regionCount(); ++region) {
            const bool isObject = m_trace.regions[region].kind == RegionKind::Detected;
            const QColor colour = isObject ? QColor(0xFFC933) : QColor(Qt::white);
            stroke(rectOf(region), QPen(colour, isObject ? 2.5 : 1.5, isObject ? Qt::SolidLine : Qt::DashLine));
        }
        for (int region = 0; region < regionCount(); ++region) {
            chip(regionName(m_trace, region), rectOf(region).topLeft(), Qt::AlignTop, withAlpha(ink, 0.85), Qt::white);
        }
    }

    void paint()
    {
        if (m_frame.outlinesAll) {
            paintAllOutlines();
            return;
        }
        paintAttention();
        markEditedRegions();
        const std::vector<QRectF> lasting = m_labels;
        for (const auto& [word, opacity] : m_words) {
            m_painter.setOpacity(opacity);
            m_labels = lasting;
            const Gaze gaze = gazeAt(m_frame, word);
            const Links links = linksAt(m_frame, word);
            outline(gaze);
            const auto linkLabels = link(links, gaze);
            label(gaze, links.targets.empty() ? maxLabels : 1);
            for (const auto& [place, text] : linkLabels) {
                chip(text, place, Qt::AlignCenter, withAlpha(ink, 0.85), colourOnPhoto(Module::Relation));
            }
        }
        m_painter.setOpacity(1);
        if (m_frame.hoveredRegion != noRegion) {
            const QRectF rect = rectOf(m_frame.hoveredRegion);
            stroke(rect, QPen(Qt::white, 2, Qt::DashLine));
            chip(regionName(m_trace, m_frame.hoveredRegion), (rect & m_visible).bottomLeft(), Qt::AlignBottom,
                 Qt::white, ink);
        }
    }

private:
    [[nodiscard]] QRectF rectOf(int region) const { return regionRect(m_trace, region, m_photo); }
    [[nodiscard]] int regionCount() const { return static_cast<int>(m_trace.regions.size()); }

    /// Each point is as bright as the best-attended region over it.
    void shade()
    {
        std::vector<double> light(m_trace.regions.size());
        double depth = 0;
        for (const auto& [word, opacity] : m_words) {
            const Gaze gaze = gazeAt(m_frame, word);
            depth += opacity * (gaze.weights.empty() ? restingShade : deepestShade);
            for (int region = 0; region < std::ssize(gaze.weights); ++region) {
                // Squared, or a large box with some attention would light as much of the photo as the best one.
                const double relative = gaze.on(region) / std::max(gaze.on(gaze.strongestRegion()), 1e-6F);
                light[region] += opacity * relative * relative;
            }
        }
        std::vector<LitBox> lit;
        for (int region = 0; region < regionCount(); ++region) {
            if (light[region] > 0.02) {
                lit.push_back({rectOf(region).toRect(), light[region]});
            }
        }
        m_painter.setRenderHint(QPainter::Antialiasing, false); // Or the cells' seams would show.
        for (const auto& [brightness, cells] : cellsByBrightness(m_photo.toAlignedRect(), lit)) {
            fill(cells, withAlpha(ink, depth * (1 - brightness)));
        }
        m_painter.setRenderHint(QPainter::Antialiasing);
    }

    /// A viewer of vector files smooths every edge, and shows no seam only within one path.
    void fill(const std::vector<QRectF>& cells, const QColor& colour)
    {
        QPainterPath joined;
        for (const QRectF& cell : cells) {
            if (m_painter.paintEngine()->type() == QPaintEngine::Raster) {
                m_painter.fillRect(cell, colour);
            } else {
                joined.addRect(cell);
            }
        }
        m_painter.fillPath(joined.simplified(), colour);
    }

    void markEditedRegions()
    {
        for (int region = 0; region < regionCount(); ++region) {
            const QRectF rect = rectOf(region);
            if (m_trace.edits.hiddenRegions.contains(region)) {
                stroke(rect, QPen(withAlpha(Qt::white, 0.8), 1.5, Qt::DotLine));
                m_painter.drawLines(
                    {QLineF(rect.topLeft(), rect.bottomRight()), QLineF(rect.bottomLeft(), rect.topRight())});
                chip(QObject::tr("%1, hidden").arg(regionName(m_trace, region)), rect.center(), Qt::AlignCenter,
                     withAlpha(ink, 0.85), Qt::white);
            } else if (m_trace.regions[region].kind == RegionKind::Drawn) {
                stroke(rect, QPen(withAlpha(Qt::white, 0.8), 1.5, Qt::DashLine));
            }
        }
    }

    void stroke(const QRectF& rect, const QPen& pen)
    {
        const double inset = pen.widthF() / 2;
        m_painter.setPen(pen);
        m_painter.setBrush(Qt::NoBrush);
        m_painter.drawRoundedRect(rect.adjusted(inset, inset, -inset, -inset), 3, 3);
    }

    void outline(const Gaze& gaze, double scale = 1)
    {
        for (int region = 0; region < std::ssize(gaze.weights); ++region) {
            if (const float weight = gaze.on(region); weight >= weakestOutline) {
                stroke(rectOf(region),
                       QPen(withAlpha(colourOnPhoto(gaze.module), 0.3 + (2 * weight)), scale * (1 + (4 * weight))));
            }
        }
    }

    void label(const Gaze& gaze, size_t most)
    {
        std::vector<int> order(gaze.weights.size());
        std::iota(order.begin(), order.end(), 0);
        std::ranges::stable_sort(order, std::greater(), [&](int region) { return gaze.on(region); });
        order.resize(std::min(order.size(), most));
        for (const int region : order) {
            const QRectF shown = rectOf(region) & m_visible;
            if ((gaze.on(region) >= weakestLabel || region == order.front()) && !shown.isEmpty()) {
                const QColor colour = colourOnPhoto(gaze.module);
                const bool leads = region == order.front();
                // A small box would disappear under its own label.
                chip(regionName(m_trace, region) + "  " + percent(gaze.on(region)), shown.topLeft(),
                     shown.height() < 80 ? Qt::AlignBottom : Qt::AlignTop, leads ? colour : withAlpha(ink, 0.85),
                     leads ? ink : colour);
            }
        }
    }

    /// The whole picture has no centre of its own, since objects usually sit there, so its links meet near its label.
    [[nodiscard]] QPointF anchorOf(int region) const
    {
        const QRectF rect = rectOf(region);
        const bool isWhole = m_trace.regions[region].kind == RegionKind::Whole;
        return isWhole ? rect.topLeft() + QPointF(std::min(46.0, rect.width() / 7), std::min(46.0, rect.height() / 6))
                       : rect.center();
    }

    /// Returns the links' labels, which go on top of everything else.
    std::vector<std::pair<QPointF, QString>> link(const Links& links, const Gaze& gaze, double scale = 1)
    {
        std::vector<std::pair<QPointF, QString>> labels;
        const QColor colour = colourOnPhoto(Module::Relation);
        const auto dot = [&](QPointF centre, double radius, const QColor& fill) {
            m_painter.setPen(QPen(ink, 1.5));
            m_painter.setBrush(fill);
            m_painter.drawEllipse(centre, radius, radius);
        };
        for (const auto& [target, weight] : links.targets) {
            const QLineF chord(anchorOf(links.from), anchorOf(target));
            QPointF bend = QPointF(chord.dy(), -chord.dx()) * 0.25;
            if (QPointF::dotProduct(bend, m_photo.center() - chord.center()) < 0) {
                bend = -bend;
            }
            QPainterPath arc(chord.p1());
            arc.quadTo(chord.center() + bend, chord.p2());
            const double width = std::max(1.0, thickestLink * weight * scale);
            if (gaze.on(target) < weakestOutline) {
                stroke(rectOf(target), QPen(withAlpha(colour, 0.7), 1, Qt::DashLine));
            }
            m_painter.strokePath(arc, QPen(withAlpha(ink, 0.55), width + 2.5, Qt::SolidLine, Qt::RoundCap));
            m_painter.strokePath(arc, QPen(colour, width, Qt::SolidLine, Qt::RoundCap));
            dot(chord.p2(), (3.5 * scale) + (width / 2), colour);
            if (m_visible.contains(chord.p2())) {
                labels.emplace_back(chord.p2() + QPointF(0, 18 + (width / 2)),
                                    "→ " + regionName(m_trace, target) + "  " + percent(weight));
            }
        }
        if (links.from != noRegion && (scale < 1 || !links.targets.empty())) {
            dot(anchorOf(links.from), 2 + (6 * scale), Qt::white);
        }
        return labels;
    }

    /// A label at `point`, kept in view and moved off the labels already drawn.
    void chip(const QString& text, QPointF point, Qt::Alignment alignment, const QColor& fill, const QColor& colour)
    {
        m_painter.setFont(sizedFont(m_painter.font(), 13, QFont::DemiBold));
        QRectF rect(point, QSizeF(m_painter.fontMetrics().horizontalAdvance(text) + 14, 22));
        if (alignment == Qt::AlignCenter) {
            rect.moveCenter(point);
        } else if (alignment == Qt::AlignBottom) {
            rect.moveBottom(point.y());
        }
        rect.moveLeft(std::max(m_visible.left(), std::min(rect.left(), m_visible.right() - rect.width())));
        rect.moveTop(std::max(m_visible.top(), std::min(rect.top(), m_visible.bottom() - rect.height())));
        const double step = rect.center().y() < m_visible.center().y() ? 4 : -4;
        while (std::ranges::any_of(m_labels, [&](const QRectF& other) { return other.intersects(rect); })) {
            rect.translate(0, step);
        }
        m_labels.push_back(rect);
        m_painter.setPen(Qt::NoPen);
        m_painter.setBrush(fill);
        m_painter.drawRoundedRect(rect, 4, 4);
        m_painter.setPen(colour);
        m_painter.drawText(rect, Qt::AlignCenter, text);
    }

    QPainter& m_painter;
    const TraceFrame& m_frame;
    const Trace& m_trace;
    QRectF m_photo;
    QRectF m_visible;
    std::vector<std::pair<int, double>> m_words; ///< The words on show, with their opacity.
    std::vector<QRectF> m_labels;
};

} // namespace

void paintRegions(QPainter& painter, const TraceFrame& frame, const QRectF& photo, const QRectF& visible)
{
    if (frame.trace) {
        painter.save();
        RegionPainter(painter, frame, photo, visible).paint();
        painter.restore();
    }
}

void paintAttentionAlone(QPainter& painter, const TraceFrame& frame, const QRectF& photo)
{
    painter.save();
    RegionPainter(painter, frame, photo, photo).paintThumbnail();
    painter.restore();
}

void paintLinksAlone(QPainter& painter, const TraceFrame& frame, const QRectF& photo)
{
    painter.save();
    RegionPainter(painter, frame, photo, photo).paintLinksThumbnail();
    painter.restore();
}

void paintNarration(QPainter& painter, const Theme& theme, const TraceFrame& frame, const QRectF& room)
{
    painter.setFont(sizedFont(painter.font(), 13));
    painter.setPen(theme.text);
    painter.drawText(room, Qt::AlignCenter,
                     painter.fontMetrics().elidedText(narrate(frame), Qt::ElideRight, qRound(room.width())));
}

QImage thumbnailOf(const QImage& photo)
{
    return photo.isNull() ? photo : photo.scaled(360, 240, Qt::KeepAspectRatio, Qt::SmoothTransformation);
}

QRectF regionRect(const Trace& trace, int region, const QRectF& photo)
{
    const Box& box = trace.regions.at(static_cast<size_t>(region)).box;
    const double sx = photo.width() / trace.width;
    const double sy = photo.height() / trace.height;
    return {photo.left() + (box.x * sx), photo.top() + (box.y * sy), box.width * sx, box.height * sy};
}

int regionAt(const Trace& trace, const QRectF& photo, QPointF point)
{
    if (trace.grid.cells() > 0) {
        return noRegion;
    }
    int found = noRegion;
    // Objects go before the backgrounds that overlap them.
    const auto rank = [&](int index) {
        const Region& region = trace.regions[index];
        return std::pair(region.kind == RegionKind::Whole || region.kind == RegionKind::Background, region.box.area());
    };
    for (int region = 0; region < std::ssize(trace.regions); ++region) {
        if (regionRect(trace, region, photo).contains(point) && (found == noRegion || rank(region) < rank(found))) {
            found = region;
        }
    }
    return found;
}

} // namespace cnm
