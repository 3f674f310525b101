#pragma once

#include "spec/architecture.h"
#include "tensor/layers/layers.h"
#include "vision/regions/region_batch.h"
#include "vision/regions/region_packing.h"

namespace cnm::inline captioner {

/// The modules' input, R in the paper: standardised features plus embeddings of each region's class and box.
class RegionEmbedding {
public:
    /// These parameters are measured on the training set, not learned. Each holds a row of channels for the whole
    /// picture, one for boxes, and one for an attribute set if there is one.
    static constexpr const char* meanName = "statistics.mean";
    static constexpr const char* scaleName = "statistics.inverse_deviation";

    RegionEmbedding(Parameters& parameters, const Architecture& architecture, FeatureShape features);

    [[nodiscard]] int64_t width() const { return m_width; }

    /// [visible regions, width]. A feature vector of zeros means "unknown", and adds nothing.
    Tensor operator()(const RegionBatch& batch, const RegionPacking& packing, const Dropout& featureDropout) const;

private:
    FeatureShape m_features;
    int64_t m_width;
    Tensor m_mean;
    Tensor m_scale;
    std::vector<Dense> m_projections; ///< One for each row of the statistics. Raw regions have none of what follows.
    Dense m_geometry;
    Tensor m_classes;
    Tensor m_kinds;
    Tensor m_classCounts;
    Tensor m_standIn;
    Tensor m_subject;
};

} // namespace cnm::inline captioner
