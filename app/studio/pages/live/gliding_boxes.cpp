#include "studio/pages/live/gliding_boxes.h"

#include <algorithm>
#include <cmath>

namespace cnm::inline studio_pages {
namespace {

constexpr double secondsToGlide = 0.08; ///< For about two thirds of the way.
constexpr double secondsToFade = 0.2;
constexpr double farthestGlide = 0.6; ///< As the sum of how far two corners move.

double distanceBetween(const QRectF& one, const QRectF& other)
{
    return (one.topLeft() - other.topLeft()).manhattanLength() +
           (one.bottomRight() - other.bottomRight()).manhattanLength();
}

std::vector<GlidingBox> boxesOf(const Trace& trace)
{
    std::vector<GlidingBox> boxes;
    for (int index = 1; index < std::ssize(trace.regions); ++index) {
        const Region& region = trace.regions[index];
        const auto noun = std::ranges::find_if(
            trace.words, [&](const Word& word) { return word.isNoun() && word.region() == index; });
        const bool isNamed = noun != trace.words.end();
        if (isNamed || region.kind == RegionKind::Detected) {
            const Box box =
                region.box.scaled(1 / static_cast<float>(trace.width), 1 / static_cast<float>(trace.height));
            const QRectF rect(box.x, box.y, box.width, box.height);
            boxes.push_back({rect, rect, region.label, qText(isNamed ? noun->text : region.label),
                             isNamed ? std::optional(noun->layers.back().speakingModule()) : std::nullopt});
        }
    }
    return boxes;
}

} // namespace

void GlidingBoxes::aimAt(const Trace& trace)
{
    std::vector<GlidingBox> before = std::exchange(m_boxes, boxesOf(trace));
    for (GlidingBox& box : m_boxes) {
        const auto distanceFrom = [&](const GlidingBox& old) {
            return old.kind == box.kind ? distanceBetween(old.target, box.target) : farthestGlide;
        };
        if (const auto nearest = std::ranges::min_element(before, {}, distanceFrom);
            nearest != before.end() && distanceFrom(*nearest) < farthestGlide) {
            box.rect = nearest->rect;
            box.opacity = nearest->opacity;
            before.erase(nearest);
        }
    }
    for (GlidingBox& box : before) {
        box.isLeaving = true;
        m_boxes.push_back(box);
    }
}

bool GlidingBoxes::advance(double seconds)
{
    constexpr double unseenDistance = 0.001;
    const double share = 1 - std::exp(-seconds / secondsToGlide);
    for (GlidingBox& box : m_boxes) {
        box.rect = {box.rect.topLeft() + share * (box.target.topLeft() - box.rect.topLeft()),
                    box.rect.size() + share * (box.target.size() - box.rect.size())};
        box.opacity = std::clamp(box.opacity + ((box.isLeaving ? -seconds : seconds) / secondsToFade), 0.0, 1.0);
    }
    std::erase_if(m_boxes, [](const GlidingBox& box) { return box.isLeaving && box.opacity == 0; });
    return std::ranges::any_of(m_boxes, [](const GlidingBox& box) {
        return box.isLeaving || box.opacity < 1 || distanceBetween(box.rect, box.target) > unseenDistance;
    });
}

} // namespace cnm::inline studio_pages
