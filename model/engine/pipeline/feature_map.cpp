#include "engine/pipeline/feature_map.h"

#include <ATen/ops/linalg_eigh.h>

namespace cnm::inline engine_pipeline {

FeatureMap featureMapOf(const Tensor& cells)
{
    // Only directions count, since a transformer has a few cells so long that they would take all three components.
    Tensor vectors = cells.flatten(0, 1);
    vectors = vectors / vectors.norm(2, 1, true).clamp_min(1e-6);
    vectors = vectors - vectors.mean(0);
    // There are fewer cells than channels, so this is the smaller of the two products that give the components.
    const auto [variances, ascending] = at::linalg_eigh(vectors.mm(vectors.t()));
    Tensor components = ascending.slice(1, -3).flip(1) * std::sqrt(vectors.size(0));
    // A component's sign is arbitrary. With its longer tail upwards, what stands out is bright in every backbone.
    components = components * components.pow(3).sum(0).sign();
    constexpr double levelsPerDeviation = 70;
    const Tensor levels = (components * levelsPerDeviation + 128).clamp(0, 255).to(at::kByte);
    return {{static_cast<int>(cells.size(0)), static_cast<int>(cells.size(1))}, toVector<uint8_t>(levels.flatten())};
}

} // namespace cnm::inline engine_pipeline
