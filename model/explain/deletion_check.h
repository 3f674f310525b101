#pragma once

#include "explain/captioning.h"
#include "metrics/explanations/deletion.h"

namespace cnm::inline explain {

/// For each word of `trace` that looks at regions. `task` gave the trace, and `seed` draws the random order. One region
/// is always left.
std::vector<WordDeletions> deletionsOf(const Model& model, const CaptionTask& task, const Trace& trace, uint64_t seed);

} // namespace cnm::inline explain
