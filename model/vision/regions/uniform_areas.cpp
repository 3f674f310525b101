#include "vision/regions/uniform_areas.h"

#include <numeric>

namespace cnm::inline vision {
namespace {

/// A rectangle of cells, indexed by axis (0 down, 1 across), with its best cut.
struct Area {
    std::array<int64_t, 2> begin{};
    std::array<int64_t, 2> end{};
    float gain = -1; ///< The squared error that the cut removes; negative when the area is too small to cut.
    size_t axis = 0;
    int64_t cut = 0;
};

/// For each axis, the sum of each of the area's lines across it.
std::array<std::vector<float>, 2> lineSums(const Tensor& cells, const Area& area)
{
    const int64_t channels = cells.size(2);
    std::array sums{std::vector<float>((area.end[0] - area.begin[0]) * channels),
                    std::vector<float>((area.end[1] - area.begin[1]) * channels)};
    for (int64_t row = area.begin[0]; row < area.end[0]; ++row) {
        for (int64_t column = area.begin[1]; column < area.end[1]; ++column) {
            const float* cell = cells.const_data_ptr<float>() + (((row * cells.size(1)) + column) * channels);
            for (float* sum :
                 {&sums[0][(row - area.begin[0]) * channels], &sums[1][(column - area.begin[1]) * channels]}) {
                std::transform(cell, cell + channels, sum, sum, std::plus());
            }
        }
    }
    return sums;
}

Area withBestCut(const Tensor& cells, std::array<int64_t, 2> begin, std::array<int64_t, 2> end)
{
    const int64_t minCells = (cells.size(0) + 5) / 6; // No area is narrower than a sixth of the photo.
    const int64_t channels = cells.size(2);
    Area area{begin, end};
    for (size_t axis = 0; std::vector<float>& sums : lineSums(cells, area)) {
        const int64_t length = end.at(axis) - begin.at(axis);
        const int64_t breadth = end.at(1 - axis) - begin.at(1 - axis);
        for (int64_t index = channels; index < std::ssize(sums); ++index) { // Each line takes in those before it.
            sums[index] += sums[index - channels];
        }
        const float* ofAll = &sums[(length - 1) * channels];
        for (int64_t before = minCells; before <= length - minCells; ++before) {
            const float share = static_cast<float>(before) / static_cast<float>(length);
            const float squares = std::transform_reduce(
                ofAll, ofAll + channels, &sums[(before - 1) * channels], 0.0F, std::plus(),
                [share](float all, float part) { return (part - (share * all)) * (part - (share * all)); });
            const float gain =
                squares * static_cast<float>(length) / static_cast<float>(breadth * before * (length - before));
            if (gain > area.gain) {
                area = {begin, end, gain, axis, begin.at(axis) + before};
            }
        }
        ++axis;
    }
    return area;
}

} // namespace

std::vector<Box> uniformAreas(const Tensor& grid, size_t count)
{
    const Tensor cells = grid.contiguous();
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

} // namespace cnm::inline vision
