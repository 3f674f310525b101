#include "captioner/modules/pair_geometry.h"

namespace cnm::inline captioner {

Tensor pairGeometryOf(const Tensor& boxes)
{
    const auto areaOf = [](const Tensor& sides) { return sides.slice(3, 0, 1) * sides.slice(3, 1); };
    const auto from = boxes.unsqueeze(2).chunk(2, 3);
    const auto to = boxes.unsqueeze(1).chunk(2, 3);
    const Tensor offset = (to[0] + (to[1] / 2)) - (from[0] + (from[1] / 2));
    const Tensor overlap = (from[0] + from[1]).minimum(to[0] + to[1]) - from[0].maximum(to[0]);
    const Tensor shared = areaOf(overlap.relu());
    const Tensor fromArea = areaOf(from[1]).clamp_min(1e-4).expand_as(shared);
    const Tensor toArea = areaOf(to[1]).clamp_min(1e-4).expand_as(shared);
    const Tensor gap = (-overlap).relu().sum(3, true);
    return at::cat({offset * 2, offset.abs() * 2, (gap * -10).exp(), shared / fromArea, shared / toArea,
                    shared / (fromArea + toArea - shared), (toArea / fromArea).log() / 4, toArea.sqrt()},
                   3);
}

} // namespace cnm::inline captioner
