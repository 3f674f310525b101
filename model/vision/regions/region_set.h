#pragma once

#include "tensor/tensor.h"
#include "trace/region.h"

namespace cnm::inline vision {

struct FeatureShape {
    int64_t width = 0;
    bool hasAttributeSet = false; ///< ATTRIBUTE has regions and features of its own, as in the paper.

    bool operator==(const FeatureShape&) const = default;
};

/// The regions of one photo as the captioner reads them. Boxes are fractions, and region 0 is the whole picture.
struct RegionSet {
    std::vector<Region> regions;
    Tensor features; ///< [regions, channels] in float16, so that a photo and its cached features agree exactly.
    Tensor colours;  ///< [regions, colourBins] in float16.
    /// Imported features may have a second set, from a detector of attributes. Its regions come last. ATTRIBUTE reads
    /// only those, and the other modules only the rest.
    int64_t attributeRegions = 0;

    [[nodiscard]] bool isForAttributes(int64_t index) const { return index >= std::ssize(regions) - attributeRegions; }

    /// For a set without attribute regions.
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

} // namespace cnm::inline vision
