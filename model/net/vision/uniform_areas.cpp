#include "net/vision/uniform_areas.h"

namespace cnm {
namespace {

/// A rectangle of cells, indexed by axis (0 down, 1 across), with its best cut.
struct Area {
    std::array<int64_t, 2> begin{};
    std::array<int64_t, 2> end{};
    float gain = -1; ///< The squared error that the cut removes; negative when the area is too small to cut.
    size_t axis = 0;
    int64_t cut = 0;
};

Area withBestCut(const Tensor& cells, std::array<int64_t, 2> begin, std::array<int64_t, 2> end)
{
    const int64_t minCells = (cells.size(0) + 5) / 6; // No area is narrower than a sixth of the photo.
    Area area{begin, end};
    const Tensor inside = cells.slice(0, begin[0], end[0]).slice(1, begin[1], end[1]);
    const Tensor centred = inside - inside.mean(at::IntArrayRef{0, 1});
    for (size_t axis = 0; axis < 2; ++axis) {
        const int64_t length = end.at(axis) - begin.at(axis);
        const int64_t breadth = end.at(1 - axis) - begin.at(1 - axis);
        const auto squaredSums = toVector<float>(centred.sum(axis == 0 ? 1 : 0).cumsum(0).square().sum(1));
        for (int64_t before = minCells; before <= length - minCells; ++before) {
            const float gain = squaredSums[static_cast<size_t>(before - 1)] * static_cast<float>(length) /
                               static_cast<float>(breadth * before * (length - before));
            if (gain > area.gain) {
                area = {begin, end, gain, axis, begin.at(axis) + before};
            }
        }
    }
    return area;
}

} // namespace

std::vector<Box> uniformAreas(const Tensor& cells, size_t count)
{
    std::vector<Area> areas{withBestCut(cells, {0, 0}, {cells.size(0), cells.size(1)})};
    while (areas.size() < count) {
        Area& best = *std::ranges::max_element(areas, {}, &Area::gain);
        if (best.gain < 0) {
            break;
        }
        Area first = best;
        Area second = best;
        first.end.at(best.axis) = second.begin.at(best.axis) = best.cut;
        best = withBestCut(cells, first.begin, first.end);
        areas.push_back(withBestCut(cells, second.begin, second.end));
    }
    std::vector<Box> boxes;
    for (const Area& area : areas) {
        const Box inCells{static_cast<float>(area.begin[1]), static_cast<float>(area.begin[0]),
                          static_cast<float>(area.end[1] - area.begin[1]),
                          static_cast<float>(area.end[0] - area.begin[0])};
        boxes.push_back(inCells.scaled(1 / static_cast<float>(cells.size(1)), 1 / static_cast<float>(cells.size(0))));
    }
    return boxes;
}

} // namespace cnm
