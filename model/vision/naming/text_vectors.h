#pragma once

#include "base/progress.h"
#include "spec/catalogue.h"
#include "tensor/device.h"
#include "text/tokeniser.h"

namespace cnm::inline vision {

/// [names, 768]: SigLIP's vector of "a photo of a NAME." It loads the text tower for this call alone, which takes a
/// second or two. Throws Cancelled.
Tensor textVectorsOf(const Words& names, const WeightsFinder& findWeights, const Compute& compute,
                     const Monitor& monitor = {});

} // namespace cnm::inline vision
