#include "net/caption/region_embedding.h"

#include "text/object_classes.h"

namespace cnm {
namespace {

constexpr int64_t geometryWidth = 7;
constexpr int64_t maxClassCount = 6;

/// Corners, sides and size, each roughly between -1 and 1.
Tensor geometryOf(const Tensor& boxes)
{
    const Tensor corner = boxes.slice(2, 0, 2);
    const Tensor sides = boxes.slice(2, 2, 4);
    return at::cat({corner, corner + sides, sides, sides.prod(2, true).clamp_min(0).sqrt()}, 2) * 2 - 1;
}

/// How many visible regions share each region's class. Attention averages, so it cannot count "two giraffes".
Tensor classCountsOf(const RegionBatch& batch)
{
    const Tensor same = batch.classes.unsqueeze(2).eq(batch.classes.unsqueeze(1)) * batch.visible.unsqueeze(1);
    return (same.sum(2) * batch.classes.gt(0)).clamp_max(maxClassCount).to(at::kLong);
}

} // namespace

RegionEmbedding::RegionEmbedding(Parameters& parameters, const Architecture& architecture, int64_t featureWidth)
    : m_mean(parameters.get(meanName, {2 * featureWidth}, 0)),
      m_scale(parameters.get(scaleName, {2 * featureWidth}, 1)),
      m_wholeFeatures(parameters, "regions.whole_features", featureWidth, architecture.regionWidth),
      m_boxFeatures(parameters, "regions.box_features", featureWidth, architecture.regionWidth),
      m_geometry(parameters, "regions.geometry", geometryWidth, architecture.regionWidth),
      m_classes(parameters.get("regions.classes", {objectClassIdCount, architecture.regionWidth}, 0.7)),
      m_kinds(parameters.get("regions.kinds", {regionKindCount, architecture.regionWidth}, 0.3)),
      m_classCounts(parameters.get("regions.class_counts", {maxClassCount + 1, architecture.regionWidth}, 0.3)),
      m_standIn(parameters.get("regions.stand_in", {architecture.regionWidth}, 0))
{
}

Tensor RegionEmbedding::operator()(const RegionBatch& batch, const Dropout& featureDropout) const
{
    const auto standardised = [&](const Tensor& features, int64_t row) {
        const Tensor known = features.abs().amax(2, true).gt(0).to(at::kFloat);
        return featureDropout((features - m_mean.view({2, -1})[row]) * m_scale.view({2, -1})[row] * known);
    };
    const Tensor seen = at::cat({m_wholeFeatures(standardised(batch.features.slice(1, 0, 1), 0)),
                                 m_boxFeatures(standardised(batch.features.slice(1, 1), 1))},
                                1);
    return seen + m_geometry(geometryOf(batch.boxes) * 0.5) + at::embedding(m_classes, batch.classes) +
           at::embedding(m_kinds, batch.kinds) + at::embedding(m_classCounts, classCountsOf(batch)) +
           batch.standIn.view({-1, 1, 1}) * m_standIn;
}

} // namespace cnm
