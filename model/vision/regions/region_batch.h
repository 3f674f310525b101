#pragma once

#include "vision/regions/region_set.h"

namespace cnm::inline vision {

/// The names on offer, as the model reads them. Each slot has two forms, its singular and its plural.
struct NameBatch {
    static constexpr int64_t confidenceWidth = 5;

    Tensor meanings;    ///< [photos, slots, channels]: from the text vector, or zeros.
    Tensor confidences; ///< [photos, slots, confidenceWidth]
    Tensor shares;      ///< [photos, regions, slots]: the name's share of the match for each region.
    Tensor isOpen;      ///< [photos, forms]: 0 for a form that is not on offer.
    Tensor replaced;    ///< [photos, forms]: the model's own word of the same spelling, or the unknown word.
    Tensor heads;       ///< [photos, forms]: the same for the name's last word.
    Tensor numbers;     ///< [photos, forms]: 0 for a singular, 1 for a plural, and 2 for what is not counted.
};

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
    Tensor isSubject;     ///< 1 for the region that the caption is to be about, if there is one.
    NameBatch names;      ///< Undefined for a model that copies none.

    /// On the CPU; -1 for none.
    [[nodiscard]] int subjectOf(int64_t photo) const;
    [[nodiscard]] RegionBatch to(at::Device device) const;
};

/// On the CPU, with every region visible.
RegionBatch makeRegionBatch(const std::vector<RegionSet>& photos);

} // namespace cnm::inline vision
