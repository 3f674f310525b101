#include "vision/regions/roi_pooling.h"

namespace cnm::inline vision {
namespace {

/// [regions, cells]: each cell's share of each span along one axis.
Tensor shares(const std::vector<float>& starts, const std::vector<float>& lengths, int64_t cells)
{
    // An empty box, or one outside the photo, reads the nearest cell.
    constexpr double sliver = 1e-3;
    const auto size = static_cast<double>(cells);
    const Tensor begin = (toTensor(starts, {-1, 1}) * size).clamp(0, size - sliver);
    const Tensor end = ((toTensor(starts, {-1, 1}) + toTensor(lengths, {-1, 1})) * size).maximum(begin + sliver);
    const Tensor edges = at::arange(cells, at::kFloat);
    const Tensor overlap = (end.minimum(edges + 1) - begin.maximum(edges)).relu();
    return overlap / overlap.sum(1, true);
}

} // namespace

Tensor cellShares(const std::vector<Region>& regions, int64_t rows, int64_t columns)
{
    const auto each = [&](float Box::* field) {
        std::vector<float> values;
        std::ranges::transform(regions, std::back_inserter(values),
                               [&](const Region& region) { return region.box.*field; });
        return values;
    };
    const Tensor down = shares(each(&Box::y), each(&Box::height), rows);
    const Tensor across = shares(each(&Box::x), each(&Box::width), columns);
    return (down.unsqueeze(2) * across.unsqueeze(1)).flatten(1);
}

Tensor poolRegions(const Tensor& cells, const std::vector<Region>& regions)
{
    return cellShares(regions, cells.size(0), cells.size(1)).matmul(cells.flatten(0, 1));
}

} // namespace cnm::inline vision
