#include "vision/regions/thing_spots.h"

#include "vision/regions/roi_pooling.h"

namespace cnm::inline vision {
namespace {

/// [cells, cells]: each row shares 1 among the other cells that look like that one.
Tensor lookAlikes(const Tensor& cells)
{
    const Tensor centred = cells - cells.mean(0);
    const Tensor directions = centred / centred.norm(2, {1}, true).clamp_min(1e-6);
    const Tensor likeness = directions.mm(directions.t()).clamp_min(0).square().fill_diagonal_(0);
    return likeness / likeness.sum(1, true).clamp_min(1e-6);
}

/// [regions, cells]: how surely each cell is of each object. What is no object's is the backgrounds'.
Tensor ownersOfCells(const Tensor& cells, const Tensor& shares, const std::vector<Region>& regions)
{
    constexpr double strayShare = 0.1;
    constexpr double sharpness = 8;
    std::vector<float> isOut;
    std::vector<int64_t> rows;
    for (const Region& region : regions) {
        const bool isBackground = region.kind == RegionKind::Background;
        rows.push_back(isBackground ? 0 : std::ssize(rows));
        isOut.push_back(isBackground ? -1e9F : 0);
    }
    const Tensor fits = (shares * cells.size(0) + strayShare).log().mm(lookAlikes(cells).t());
    return (fits * sharpness + toTensor(isOut).unsqueeze(1)).softmax(0).index_select(0, toTensor(rows));
}

/// [cells], from their places as fractions of the box: the middle, and for a person the chest, below the face.
Tensor preferenceIn(const Region& region, const Tensor& inBox)
{
    const bool isPerson = region.label == "person";
    const Tensor offsets = inBox - toTensor(std::vector{0.5F, isPerson ? 0.43F : 0.5F});
    return (-offsets.square().matmul(toTensor(std::vector{1.0F, isPerson ? 20.0F : 1.0F}))).exp();
}

} // namespace

void addSpots(const Tensor& cells, std::vector<Region>& regions)
{
    constexpr double reach = 0.08; // Of the photo's side, for smoothing.
    constexpr double peakPower = 8;
    if (regions.size() < 2) {
        return;
    }
    const auto middles = [](int64_t count) { return (at::arange(count, at::kFloat) + 0.5) / count; };
    const Tensor places = at::cartesian_prod({middles(cells.size(0)), middles(cells.size(1))}).flip(1);
    const Tensor nearness = (at::cdist(places, places).square() / (-2 * reach * reach)).exp();
    const Tensor shares = cellShares(regions, cells.size(0), cells.size(1));
    const Tensor owned = (ownersOfCells(cells.flatten(0, 1), shares, regions) * shares).mm(nearness) * shares;
    for (int64_t index = 1; index < std::ssize(regions); ++index) {
        const Box& box = regions[index].box;
        const Tensor inBox = (places - toTensor(std::vector{box.x, box.y})) /
                             toTensor(std::vector{box.width, box.height}).clamp_min(1e-6);
        const Tensor scores = owned[index] * preferenceIn(regions[index], inBox);
        const Tensor weights = (scores / scores.max()).nan_to_num(1).pow(peakPower) * nearness[scores.argmax()];
        // A box that is smaller than a cell may not hold that cell's middle.
        const auto spot = toVector<float>((weights.matmul(inBox) / weights.sum()).clamp(0.15, 0.85).round(2));
        regions[index].spot = {spot[0], spot[1]};
    }
}

} // namespace cnm::inline vision
