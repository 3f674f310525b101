#include "widgets/painters/overlay_layout.h"

#include "widgets/painters/theme.h"

#include <QFontMetricsF>

namespace cnm::inline widgets_painters {
namespace {

constexpr float weakestLabel = 0.08F;
constexpr size_t mostLabels = 3;
/// The photo's mean side at which the scale is 1, and a label's letters and a link of weight 1 at that scale.
constexpr double usualSide = 520;
constexpr double letterPixels = 13;
constexpr double thickestLink = 8;
constexpr double faintWidth = 1.8;
/// On a smaller photo, only the brightest region and the strongest link are labelled.
constexpr double smallestRoomyScale = 0.72;

/// "spoon 1 44%" would read as 144%.
QString withShare(const QString& name, float share)
{
    return name + (!name.isEmpty() && name.back().isDigit() ? ": " : " ") + percent(share);
}

class LabelPlacer {
public:
    LabelPlacer(Overlay& overlay, const Trace& trace, const QRectF& photo, const QRectF& visible)
        : m_overlay(overlay), m_trace(trace), m_photo(photo), m_visible(visible & photo)
    {
    }

    /// On the region's outline, as near to `goal` as there is room. Without a goal, that is its bottom left corner.
    void add(int region, const QString& text, const QColor& fill, const QColor& colour,
             std::optional<QPointF> goal = {})
    {
        const QRectF box = regionRect(m_trace, region, m_photo) & m_visible;
        const QFontMetricsF fontMetrics(m_overlay.font);
        const double padding = fontMetrics.height() * 0.8;
        const QString shown = fontMetrics.elidedText(text, Qt::ElideMiddle, m_visible.width() - padding);
        const QSizeF size(fontMetrics.horizontalAdvance(shown) + padding, fontMetrics.height() * 1.35);
        if (box.isEmpty() || shown.isEmpty()) {
            return;
        }
        std::vector<QRectF> places = placesRound(box, size);
        std::ranges::stable_sort(places, {}, [&](const QRectF& place) {
            return std::pair(harmAt(place), goal ? QLineF(place.center(), *goal).length() : 0);
        });
        const auto free = std::ranges::find_if(places, [this](const QRectF& place) { return isFree(place); });
        if (free != places.end()) {
            m_overlay.labels.push_back({*free, shown, fill, colour});
        }
    }

private:
    /// 2 where a face may be, 1 on the rest of a body, and otherwise 0.
    [[nodiscard]] int harmAt(const QRectF& place) const
    {
        int harm = 0;
        for (int region = 0; region < std::ssize(m_trace.regions); ++region) {
            const QRectF body = regionRect(m_trace, region, m_photo).adjusted(1, 1, -1, -1);
            if (hasFace(m_trace.regions[region]) && body.intersects(place)) {
                harm = std::max(harm, place.top() < body.center().y() ? 2 : 1);
            }
        }
        return harm;
    }

    /// Along the bottom and the top, outside and inside, and beside it. A small box would vanish under a label inside.
    [[nodiscard]] std::vector<QRectF> placesRound(const QRectF& box, QSizeF size) const
    {
        std::vector<double> tops{box.bottom(), box.top() - size.height()};
        if (box.height() > 3.5 * size.height()) {
            tops.insert(tops.end(), {box.bottom() - size.height(), box.bottom() - (2 * size.height()) - 3, box.top()});
        }
        std::vector<QRectF> places;
        const auto add = [&](double left, double top) {
            places.emplace_back(QPointF(std::max(m_visible.left(), std::min(left, m_visible.right() - size.width())),
                                        std::max(m_visible.top(), std::min(top, m_visible.bottom() - size.height()))),
                                size);
        };
        for (const double top : tops) {
            for (const double along : {0.0, 1.0, 0.5, 0.25, 0.75}) {
                add(box.left() + (along * (box.width() - size.width())), top);
            }
        }
        for (const double along : {0.0, 0.5, 1.0}) {
            add(box.left() - size.width(), box.top() + (along * (box.height() - size.height())));
            add(box.right(), box.top() + (along * (box.height() - size.height())));
        }
        return places;
    }

    [[nodiscard]] bool isFree(const QRectF& place) const
    {
        const QRectF spaced = place.adjusted(-1, -1, 1, 1);
        return m_visible.adjusted(-1, -1, 1, 1).contains(place) &&
               std::ranges::none_of(m_overlay.labels,
                                    [&](const PlacedLabel& label) { return label.rect.intersects(spaced); }) &&
               std::ranges::none_of(m_overlay.links, [&](const PlacedLink& link) { return link.arc.touches(place); });
    }

    Overlay& m_overlay;
    const Trace& m_trace;
    QRectF m_photo;
    QRectF m_visible;
};

QColor darkFill()
{
    return withAlpha(inkOnPhoto, 0.85);
}

void labelAttention(LabelPlacer& placer, const Trace& trace, const WordAttention& attended, size_t most)
{
    std::vector<int> order = largestFirst(attended.weights);
    order.resize(std::min(order.size(), most));
    const QColor colour = colourOnPhoto(attended.module);
    for (const int region : order) {
        if (region == order.front()) {
            placer.add(region, regionLabel(trace, attended, region), colour, inkOnPhoto);
        } else if (attended.on(region) >= weakestLabel) {
            placer.add(region, regionLabel(trace, attended, region), darkFill(), colour);
        }
    }
}

void labelLinks(LabelPlacer& placer, const Trace& trace, const RelationLinks& links, const Overlay& overlay)
{
    for (size_t index = 0; const auto& [target, weight] : links.targets) {
        const PlacedLink& link = overlay.links[index];
        if (index++ == 0 || (!link.isFaint && weight >= weakestLabel && overlay.scale >= smallestRoomyScale)) {
            placer.add(target, "→ " + withShare(regionName(trace, target), weight), darkFill(),
                       colourOnPhoto(Module::Relation), link.arc.tip);
        }
    }
}

} // namespace

std::vector<PlacedLink> placeLinks(const Trace& trace, const RelationLinks& links, const QRectF& photo, double scale)
{
    const auto endAt = [&](int region) {
        return LinkEnd{regionRect(trace, region, photo),
                       trace.regions[region].spot ? std::optional(spotOf(trace, region, photo)) : std::nullopt};
    };
    std::vector<PlacedLink> placed;
    for (const auto& [target, weight] : links.targets) {
        const RegionKind kind = trace.regions[target].kind;
        const bool isFaint = links.nearUniform || kind == RegionKind::Background || kind == RegionKind::Whole;
        const double width = scale * (isFaint ? faintWidth : std::max(faintWidth, thickestLink * weight));
        placed.push_back({arcBetween(endAt(links.from), endAt(target), photo, width), target, isFaint});
    }
    return placed;
}

Overlay overlayOf(const TraceFrame& frame, int word, const QRectF& photo, const QRectF& visible, const QFont& font)
{
    const Trace& trace = *frame.trace;
    const QRectF shown = photo & visible;
    const double scale = std::clamp(std::sqrt(shown.width() * shown.height()) / usualSide, 0.7, 2.2);
    Overlay overlay{scale, sizedFont(font, std::max(10, qRound(letterPixels * scale)), QFont::DemiBold)};
    LabelPlacer placer(overlay, trace, photo, visible);
    if (frame.outlinesAll) {
        for (int region = 0; region < std::ssize(trace.regions); ++region) {
            placer.add(region, regionName(trace, region), darkFill(), Qt::white);
        }
        return overlay;
    }
    const RelationLinks links = linksAt(frame, word);
    overlay.links = placeLinks(trace, links, photo, scale);
    labelAttention(placer, trace, highlightAt(frame, word),
                   links.targets.empty() && scale >= smallestRoomyScale ? mostLabels : 1);
    labelLinks(placer, trace, links, overlay);
    for (const int region : trace.edits.hiddenRegions) {
        const QString text = trace.edits.erased.contains(region) ? tr("%1, erased") : tr("%1, hidden");
        placer.add(region, text.arg(regionName(trace, region)), darkFill(), Qt::white);
    }
    if (frame.hoveredRegion != noRegion) {
        placer.add(frame.hoveredRegion, regionName(trace, frame.hoveredRegion), Qt::white, inkOnPhoto,
                   regionRect(trace, frame.hoveredRegion, photo).bottomLeft());
    }
    return overlay;
}

QString regionLabel(const Trace& trace, const WordAttention& attended, int region)
{
    const QString name = regionName(trace, region);
    const QString share = percent(attended.on(region));
    // A bare "airplane 89%" is how detectors show their certainty.
    return attended.isInfluence ? name + " −" + share : tr("%1 · %2 attention").arg(name, share);
}

QRectF regionRect(const Trace& trace, int region, const QRectF& photo)
{
    const Box& box = trace.regions.at(static_cast<size_t>(region)).box;
    const double sx = photo.width() / trace.width;
    const double sy = photo.height() / trace.height;
    return {photo.left() + (box.x * sx), photo.top() + (box.y * sy), box.width * sx, box.height * sy};
}

QPointF spotOf(const Trace& trace, int region, const QRectF& photo)
{
    const QRectF box = regionRect(trace, region, photo);
    const Spot spot = trace.regions[region].spot.value_or(Spot());
    return box.topLeft() + QPointF(spot.across * box.width(), spot.down * box.height());
}

} // namespace cnm::inline widgets_painters
