#pragma once

#include "tensor/tensor.h"

namespace cnm::inline vision {

/// Moves between padded regions and a list of the visible ones. Nearly half of a padded batch is padding.
class RegionPacking {
public:
    /// `visible` is [photos, regions].
    explicit RegionPacking(const Tensor& visible)
        : m_photos(visible.size(0)), m_regions(visible.size(1)), m_places(visible.flatten().nonzero().squeeze(1))
    {
    }

    /// [photos, regions, ...] to [visible regions, ...].
    [[nodiscard]] Tensor pack(const Tensor& padded) const { return padded.flatten(0, 1).index_select(0, m_places); }

    /// [visible regions, width] to [photos, regions, width], with zeros for the rest.
    [[nodiscard]] Tensor unpack(const Tensor& packed) const
    {
        return packed.new_zeros({m_photos * m_regions, packed.size(1)})
            .index_add_(0, m_places, packed)
            .view({m_photos, m_regions, -1});
    }

private:
    int64_t m_photos;
    int64_t m_regions;
    Tensor m_places;
};

} // namespace cnm::inline vision
