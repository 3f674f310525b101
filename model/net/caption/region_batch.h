#pragma once

#include "net/vision/region_set.h"

namespace cnm {

/// The regions of several photos, padded to one length. Every tensor starts [photos, regions].
struct RegionBatch {
    Tensor features;
    Tensor colours;
    Tensor boxes;   ///< x, y, width and height, as fractions.
    Tensor classes; ///< 0 for none.
    Tensor kinds;
    Tensor visible;       ///< 1, or 0 for padding and hidden regions.
    Tensor standIn;       ///< [photos]: 1 in training for an image whose own features are not to be had.
    Tensor forAttributes; ///< 1 for the regions of a separate attribute set.
    Tensor words;         ///< Only while the dictionary is filled: a caption's words, which stand in for regions.

    [[nodiscard]] RegionBatch to(at::Device device) const;
};

/// On the CPU, with every region visible.
RegionBatch makeRegionBatch(const std::vector<RegionSet>& photos);

} // namespace cnm
