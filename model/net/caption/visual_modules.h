#pragma once

#include "net/caption/architecture.h"
#include "net/caption/layers.h"
#include "net/caption/region_batch.h"
#include "net/caption/region_packing.h"

namespace cnm {

/// OBJECT, ATTRIBUTE and RELATION (the paper's Eq. 1 to 5), or the one that a variant has. They run once for a photo.
class VisualModules {
public:
    struct Output {
        std::vector<Tensor> vectors; ///< For each module: [visible regions, moduleWidth].
        Tensor readable;             ///< [photos, modules, regions]: 1 where the module may look.
        Tensor relations;            ///< [photos, heads, from, to]; undefined without RELATION.
    };

    VisualModules(Parameters& parameters, const Architecture& architecture, int64_t regionWidth);

    Output operator()(const Tensor& regions, const RegionBatch& batch, const RegionPacking& packing) const;

private:
    /// RELATION's vectors, before the last activation, and its self-attention.
    [[nodiscard]] std::pair<Tensor, Tensor> relate(const Tensor& regions, const Tensor& readable, const Tensor& boxes,
                                                   const RegionPacking& packing) const;

    int64_t m_heads;
    bool m_residual;
    Dense m_object;
    Dense m_attribute;
    Dense m_colours;
    Dense m_queryKeyValue;
    Dense m_pairHidden;
    Dense m_pairLogits;
    Dense m_joinHeads;
    Dense m_relationHidden;
    Dense m_relationOutput;
};

} // namespace cnm
