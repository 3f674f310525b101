#pragma once

#include "base/progress.h"
#include "spec/catalogue.h"
#include "tensor/device.h"
#include "text/tokeniser.h"

namespace cnm::inline vision {

/// [entries, 768]: the text tower's vector of a prompt such as "a photo of a NAME." for each entry of a lexicon. It
/// loads the tower for this call alone, which takes a second or two. Throws Cancelled.
Tensor textVectorsOf(const Words& entries, const TextMatching& matching, const WeightsFinder& findWeights,
                     const Compute& compute, const Monitor& monitor = {});

} // namespace cnm::inline vision
