#include "captioner/region_embedding.h"

#include "text/object_classes.h"

namespace cnm::inline captioner {
namespace {

constexpr int64_t geometryWidth = 7;
constexpr int64_t maxClassCount = 6;

/// Corners, sides and size, each roughly between -1 and 1.
Tensor geometryOf(const Tensor& boxes)
{
    const Tensor corner = boxes.slice(2, 0, 2);
    const Tensor sides = boxes.slice(2, 2, 4);
    return at::cat({corner, corner + sides, sides, (sides.slice(2, 0, 1) * sides.slice(2, 1)).clamp_min(0).sqrt()}, 2) *
               2 -
           1;
}

/// How many visible regions share each region's class. Attention averages, so it cannot count "two giraffes".
Tensor classCountsOf(const RegionBatch& batch)
{
    const Tensor same = batch.classes.unsqueeze(2).eq(batch.classes.unsqueeze(1)) * batch.visible.unsqueeze(1);
    return (same.sum(2) * batch.classes.gt(0)).clamp_max(maxClassCount).to(at::kLong);
}

} // namespace

RegionEmbedding::RegionEmbedding(Parameters& parameters, const Architecture& architecture, FeatureShape features)
    : m_features(features),
      m_width(architecture.rawRegions || !architecture.hasModules() ? features.width : architecture.regionWidth),
      m_mean(parameters.get(meanName, {(features.hasAttributeSet ? 3 : 2) * features.width}, 0)),
      m_scale(parameters.get(scaleName, m_mean.sizes(), 1))
{
    if (architecture.rawRegions || !architecture.hasModules()) {
        return;
    }
    m_projections.emplace_back(parameters, "regions.whole_features", features.width, m_width);
    m_projections.emplace_back(parameters, "regions.box_features", features.width, m_width);
    if (features.hasAttributeSet) {
        m_projections.emplace_back(parameters, "regions.attribute_features", features.width, m_width);
    }
    m_geometry = Dense(parameters, "regions.geometry", geometryWidth, m_width);
    m_classes = parameters.get("regions.classes", {objectClassIdCount, m_width}, 0.7);
    m_kinds = parameters.get("regions.kinds", {regionKindCount, m_width}, 0.3);
    m_classCounts = parameters.get("regions.class_counts", {maxClassCount + 1, m_width}, 0.3);
    m_standIn = parameters.get("regions.stand_in", {m_width}, 0);
    if (architecture.describes) {
        m_subject = parameters.get("regions.subject", {m_width}, 0.7);
    }
}

Tensor RegionEmbedding::operator()(const RegionBatch& batch, const RegionPacking& packing,
                                   const Dropout& featureDropout) const
{
    const Tensor features = packing.pack(batch.features);
    const Tensor kinds = packing.pack(batch.kinds);
    // Each region's row in the statistics.
    const Tensor sources =
        kinds.ne(static_cast<int64_t>(RegionKind::Whole)) + packing.pack(batch.forAttributes).to(at::kLong);
    const auto statistic = [&](const Tensor& rows) {
        return at::embedding(rows.view({-1, m_features.width}), sources);
    };
    Tensor standardised = featureDropout((features - statistic(m_mean)) * statistic(m_scale) *
                                         features.detach().abs().amax(1, true).sign());
    if (m_projections.empty()) {
        return standardised;
    }
    const Tensor regions = m_geometry(packing.pack(geometryOf(batch.boxes)) * 0.5) +
                           at::embedding(m_classes, packing.pack(batch.classes)) + at::embedding(m_kinds, kinds) +
                           at::embedding(m_classCounts, packing.pack(classCountsOf(batch))) +
                           packing.pack(batch.standIn.unsqueeze(1).expand_as(batch.visible)).unsqueeze(1) * m_standIn;
    if (m_subject.defined()) {
        regions.addcmul_(packing.pack(batch.isSubject).unsqueeze(1), m_subject);
    }
    for (int64_t source = 0; const Dense& projection : m_projections) {
        const Tensor rows = sources.eq(source++).nonzero().squeeze(1);
        regions.index_add_(0, rows, projection(standardised.index_select(0, rows)));
    }
    return regions;
}

} // namespace cnm::inline captioner
