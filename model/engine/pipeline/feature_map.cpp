#include "engine/pipeline/feature_map.h"

#include <ATen/ops/avg_pool2d.h>
#include <ATen/ops/linalg_eigh.h>

namespace cnm::inline engine_pipeline {

FeatureMap featureMapOf(const Tensor& cells)
{
    // Only directions count, since a transformer has a few cells so long that they would take all three components.
    Tensor units = cells / cells.norm(2, 2, true).clamp_min(1e-6);
    units = units - units.flatten(0, 1).mean(0);
    // The components are those of a blurred copy, so that they follow things and not the speckle of single cells.
    const Tensor smooth = at::avg_pool2d(units.permute({2, 0, 1}), 3, 1, 1, false, false).flatten(1).t();
    // There are fewer cells than channels, so this is the smaller of the two products that give the components.
    const auto [variances, ascending] = at::linalg_eigh(smooth.mm(smooth.t()));
    const Tensor directions = smooth.t().mm(ascending.slice(1, -3).flip(1));
    Tensor components = units.flatten(0, 1).mm(directions);
    components = components / components.std(at::IntArrayRef{0}).clamp_min(1e-9);
    // A component's sign is arbitrary. With its longer tail upwards, what stands out is bright in every backbone.
    components = components * components.pow(3).sum(0).sign();
    constexpr double levelsPerDeviation = 70;
    const Tensor levels = (components * levelsPerDeviation + 128).clamp(0, 255).to(at::kByte);
    return {{static_cast<int>(cells.size(0)), static_cast<int>(cells.size(1))}, toVector<uint8_t>(levels.flatten())};
}

} // namespace cnm::inline engine_pipeline
