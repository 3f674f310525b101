#pragma once

#include "net/caption/architecture.h"
#include "net/caption/layers.h"
#include "net/caption/region_batch.h"

namespace cnm {

/// The modules' common input, R in the paper: standardised features plus embeddings of each region's class and box.
class RegionEmbedding {
public:
    /// These parameters are measured on the training set, not learned. Each is [2 x features]: whole picture, boxes.
    static constexpr const char* meanName = "statistics.mean";
    static constexpr const char* scaleName = "statistics.inverse_deviation";

    RegionEmbedding(Parameters& parameters, const Architecture& architecture, int64_t featureWidth);

    /// [photos, regions, regionWidth]. A feature vector of zeros means "unknown", and adds nothing.
    Tensor operator()(const RegionBatch& batch, const Dropout& featureDropout) const;

private:
    Tensor m_mean;
    Tensor m_scale;
    Dense m_wholeFeatures;
    Dense m_boxFeatures;
    Dense m_geometry;
    Tensor m_classes;
    Tensor m_kinds;
    Tensor m_classCounts;
    Tensor m_standIn;
};

} // namespace cnm
