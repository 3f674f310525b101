#pragma once

#include "net/tensor.h"
#include "trace/region.h"

namespace cnm {

/// The regions of one photo as the captioner reads them. Boxes are fractions, and region 0 is the whole picture.
struct RegionSet {
    std::vector<Region> regions;
    Tensor features; ///< [regions, channels] in float16, so that a photo and its cached features agree exactly.
    Tensor colours;  ///< [regions, colourBins] in float16.

    [[nodiscard]] RegionSet subset(const std::vector<int64_t>& indices) const
    {
        const Tensor rows = toTensor(indices);
        RegionSet result{{}, features.index_select(0, rows), colours.index_select(0, rows)};
        for (const int64_t index : indices) {
            result.regions.push_back(regions[static_cast<size_t>(index)]);
        }
        return result;
    }
};

} // namespace cnm
