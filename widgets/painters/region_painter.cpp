#include "widgets/painters/region_painter.h"

#include "widgets/painters/heat_map_painter.h"
#include "widgets/painters/narration.h"

#include <QPainterPath>

#include <ranges>

namespace cnm::inline widgets_painters {
namespace {

constexpr double deepestShade = 0.4;
constexpr double faintestEntrance = 0.35; // So that a word's box shows from the moment that its text does.
constexpr float weakestOutline = 0.03F;
constexpr double thumbnailScale = 0.45;

class RegionPainter {
public:
    RegionPainter(QPainter& painter, const TraceFrame& frame, const QRectF& photo, const QRectF& visible)
        : m_painter(painter), m_frame(frame), m_trace(*frame.trace), m_photo(photo), m_visible(visible)
    {
    }

    void paintAttention()
    {
        for (const int region : m_trace.edits.erased) {
            m_painter.fillRect(rectOf(region), QColor(erasedGrey, erasedGrey, erasedGrey));
        }
        if (m_trace.grid.cells() > 0) {
            paintHeatMap(m_painter, m_frame, m_photo);
        } else {
            shade();
        }
    }

    void paintThumbnail()
    {
        paintAttention();
        outline(highlightAt(m_frame, m_frame.word), thumbnailScale);
    }

    void paintLinksThumbnail()
    {
        m_painter.fillRect(m_photo, withAlpha(inkOnPhoto, deepestShade));
        const RelationLinks links = linksFrom(m_frame, relatedRegion(m_frame));
        if (links.from != noRegion) {
            stroke(rectOf(links.from), QPen(Qt::white, 1));
        }
        paintLinks(placeLinks(m_trace, links, m_photo, thumbnailScale), thumbnailScale);
    }

    void paintAllOutlines()
    {
        const Overlay overlay = overlayOf(m_frame, m_frame.word, m_photo, m_visible, m_painter.font());
        for (int region = 0; region < regionCount(); ++region) {
            const bool isObject = m_trace.regions[region].kind == RegionKind::Detected;
            const QColor colour = isObject ? QColor(0xFFC933) : QColor(Qt::white);
            stroke(rectOf(region),
                   QPen(colour, overlay.scale * (isObject ? 2.5 : 1.5), isObject ? Qt::SolidLine : Qt::DashLine));
        }
        markHovered();
        paintLabels(overlay);
    }

    void paint()
    {
        if (m_frame.outlinesAll && m_trace.grid.cells() == 0) {
            paintAllOutlines();
            return;
        }
        paintAttention();
        markEditedRegions();
        markHovered();
        const Overlay overlay = overlayOf(m_frame, m_frame.word, m_photo, m_visible, m_painter.font());
        m_painter.setOpacity(std::lerp(faintestEntrance, 1.0, m_frame.blend));
        outline(highlightAt(m_frame, m_frame.word), overlay.scale);
        paintLinks(overlay.links, overlay.scale);
        paintLabels(overlay);
    }

private:
    [[nodiscard]] QRectF rectOf(int region) const { return regionRect(m_trace, region, m_photo); }
    [[nodiscard]] int regionCount() const { return static_cast<int>(m_trace.regions.size()); }

    void markHovered()
    {
        if (m_frame.hoveredRegion != noRegion) {
            stroke(rectOf(m_frame.hoveredRegion), QPen(Qt::white, m_frame.outlinesAll ? 5 : 2, Qt::DashLine));
        }
    }

    /// Each point is as bright as the best-attended region over it. A word that looks at none leaves the photo alone.
    void shade()
    {
        const WordAttention attended = highlightAt(m_frame, m_frame.word);
        if (attended.weights.empty()) {
            return;
        }
        // Or the light would blink between two words about one thing.
        const bool stays = m_frame.previousWord >= 0 &&
                           highlightAt(m_frame, m_frame.previousWord).strongestRegion() == attended.strongestRegion();
        const double depth = deepestShade * (stays ? 1 : m_frame.blend);
        QRegion unlit(m_photo.toAlignedRect());
        const auto darken = [&](const QRegion& area, double brightness) {
            QPainterPath joined; // A viewer of vector files shows no seam only within one path.
            joined.addRegion(area);
            m_painter.fillPath(joined, withAlpha(inkOnPhoto, depth * (1 - brightness)));
            unlit -= area;
        };
        m_painter.setRenderHint(QPainter::Antialiasing, false); // Or seams would show between the areas.
        for (const int region : largestFirst(attended.weights)) {
            // Squared, or a large box with some attention would light as much of the photo as the best one.
            const double relative = attended.on(region) / std::max(attended.on(attended.strongestRegion()), 1e-6F);
            if (relative * relative > 0.02) {
                darken(unlit & rectOf(region).toRect(), relative * relative);
            }
        }
        darken(unlit, 0);
        m_painter.setRenderHint(QPainter::Antialiasing);
    }

    void markEditedRegions()
    {
        for (int region = 0; region < regionCount(); ++region) {
            const QRectF rect = rectOf(region);
            if (m_trace.edits.hiddenRegions.contains(region)) {
                stroke(rect, QPen(withAlpha(Qt::white, 0.8), 1.5, Qt::DotLine));
                m_painter.drawLines(
                    {QLineF(rect.topLeft(), rect.bottomRight()), QLineF(rect.bottomLeft(), rect.topRight())});
            } else if (m_trace.regions[region].kind == RegionKind::Drawn || m_trace.edits.described == region) {
                stroke(rect, QPen(withAlpha(Qt::white, 0.8), 1.5, Qt::DashLine));
            }
        }
    }

    void stroke(const QRectF& rect, const QPen& pen)
    {
        const double inset = pen.widthF() / 2;
        drawBox(m_painter, rect.adjusted(inset, inset, -inset, -inset), pen, Qt::NoBrush, 3);
    }

    void outline(const WordAttention& attended, double scale)
    {
        for (int region = 0; region < std::ssize(attended.weights); ++region) {
            if (const float weight = attended.on(region); weight >= weakestOutline) {
                stroke(rectOf(region),
                       QPen(withAlpha(colourOnPhoto(attended.module), 0.3 + (2 * weight)), scale * (1 + (3 * weight))));
            }
        }
    }

    /// The strongest goes on top.
    void paintLinks(const std::vector<PlacedLink>& links, double scale)
    {
        for (const PlacedLink& link : std::views::reverse(links)) {
            const LinkArc& arc = link.arc;
            const double alpha = link.isFaint ? 0.6 : 1;
            const QColor colour = withAlpha(colourOnPhoto(Module::Relation), alpha);
            const QPen edge(withAlpha(inkOnPhoto, 0.7 * alpha), 1.5);
            stroke(rectOf(link.target), QPen(colour, scale * (link.isFaint ? 1 : 2), Qt::DashLine));
            m_painter.strokePath(arc.shaft(),
                                 QPen(edge.color(), arc.width + (link.isFaint ? 1 : 3), Qt::SolidLine, Qt::FlatCap));
            m_painter.setPen(edge);
            m_painter.setBrush(colour);
            m_painter.drawPolygon(arc.head());
            m_painter.strokePath(arc.shaft(), QPen(colour, arc.width, Qt::SolidLine, Qt::FlatCap));
            m_painter.setBrush(withAlpha(Qt::white, alpha));
            m_painter.drawEllipse(arc.start, arc.dotRadius(), arc.dotRadius());
        }
    }

    void paintLabels(const Overlay& overlay)
    {
        m_painter.setFont(overlay.font);
        for (const PlacedLabel& label : overlay.labels) {
            drawBox(m_painter, label.rect, Qt::NoPen, label.fill, 4);
            m_painter.setPen(label.colour);
            m_painter.drawText(label.rect, Qt::AlignCenter, label.text);
        }
    }

    QPainter& m_painter;
    const TraceFrame& m_frame;
    const Trace& m_trace;
    QRectF m_photo;
    QRectF m_visible;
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
    const QFont plain = sizedFont(painter.font(), qRound(std::clamp(room.width() / 72, 13.0, 18.0)));
    const QFont bold = sizedFont(plain, plain.pixelSize() + 2, QFont::DemiBold);
    const QString sentence = linkSentence(frame);
    const QString text = narrate(frame);
    const double lead = sentence.isEmpty() ? 0 : QFontMetricsF(bold).horizontalAdvance(sentence) + 16;
    const double spare = room.width() - lead - QFontMetricsF(plain).horizontalAdvance(text) - 2;
    if (spare < 0) {
        painter.setFont(sizedFont(plain, 13));
        painter.setPen(theme.text);
        painter.drawText(room, Qt::TextWordWrap | Qt::AlignCenter, text);
        return;
    }
    painter.setFont(bold);
    painter.setPen(theme.of(Module::Relation));
    drawElided(painter, room.adjusted(spare / 2, 0, 0, 0), Qt::AlignLeft, sentence);
    painter.setFont(plain);
    painter.setPen(theme.text);
    drawElided(painter, room.adjusted((spare / 2) + lead, 0, 0, 0), Qt::AlignLeft, text);
}

QImage thumbnailOf(const QImage& photo)
{
    return photo.isNull() ? photo : photo.scaled(360, 240, Qt::KeepAspectRatio, Qt::SmoothTransformation);
}

std::pair<bool, float> pointingRank(const Region& region)
{
    return {region.kind == RegionKind::Whole || region.kind == RegionKind::Background, region.box.area()};
}

int regionAt(const Trace& trace, const QRectF& photo, QPointF point)
{
    if (trace.grid.cells() > 0) {
        return noRegion;
    }
    int found = noRegion;
    const auto rank = [&](int index) { return pointingRank(trace.regions[index]); };
    for (int region = 0; region < std::ssize(trace.regions); ++region) {
        if (regionRect(trace, region, photo).contains(point) && (found == noRegion || rank(region) < rank(found))) {
            found = region;
        }
    }
    return found;
}

} // namespace cnm::inline widgets_painters
