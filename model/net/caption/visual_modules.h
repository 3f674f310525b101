#pragma once

#include "net/caption/architecture.h"
#include "net/caption/layers.h"
#include "net/caption/region_batch.h"

namespace cnm {

/// OBJECT, ATTRIBUTE and RELATION (the paper's Eq. 1 to 5). They run once for a photo.
class VisualModules {
public:
    struct Output {
        Tensor vectors;   ///< [photos, 3, regions, moduleWidth]
        Tensor relations; ///< [photos, heads, from, to]
    };

    VisualModules(Parameters& parameters, const Architecture& architecture);

    Output operator()(const Tensor& regions, const RegionBatch& batch) const;

private:
    int64_t m_heads;
    bool m_residual;
    Dense m_object;
    Dense m_attribute;
    Dense m_colours;
    Dense m_queryKeyValue;
    Dense m_joinHeads;
    Dense m_relationHidden;
    Dense m_relationOutput;
};

} // namespace cnm
