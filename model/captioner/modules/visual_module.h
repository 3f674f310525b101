#pragma once

#include "spec/architecture.h"
#include "tensor/layers/layers.h"
#include "vision/regions/region_batch.h"
#include "vision/regions/region_packing.h"

namespace cnm::inline captioner {

/// A visual module runs once for a photo, and gives each region a vector. The decoder attends over those at every word.

struct ModuleSetup {
    Parameters& parameters;
    const Architecture& architecture;
    int64_t regionWidth;
};

struct ModuleInput {
    Tensor regions; ///< [visible regions, regionWidth]
    const RegionBatch& photos;
    const RegionPacking& packing;
    Tensor readable; ///< [photos, regions]: 1 for the visible regions, without a set that is for ATTRIBUTE alone.
};

struct ModuleOutput {
    Tensor vectors;   ///< [visible regions, moduleWidth], before the LeakyReLU that every module ends on.
    Tensor readable;  ///< In place of the input's, unless it is undefined.
    Tensor relations; ///< [photos, heads, from, to]: the links to draw, if it has any.
};

using VisualModule = std::function<ModuleOutput(const ModuleInput&)>;
using ModuleFactory = VisualModule(const ModuleSetup&);

struct ModuleType {
    std::string name; ///< As moduleNamed() takes it.
    ModuleFactory* make;
};

/// The table of visual modules. A recipe asks for one beyond the paper's in its extra_modules.
std::vector<ModuleType>& moduleTypes();

/// The visible regions of a set, or all visible ones for a photo that has none in it.
inline Tensor visibleOf(const Tensor& isInSet, const Tensor& visible)
{
    const Tensor own = isInSet * visible;
    return own + (visible * (1 - own.amax(1, true)));
}

} // namespace cnm::inline captioner
