#pragma once

#include "metrics/deletion.h"
#include "net/caption/captioning.h"

namespace cnm {

/// For each word of `trace` that looks at regions. `task` gave the trace, and `seed` draws the random order. One region
/// is always left.
std::vector<WordDeletions> deletionsOf(const Model& model, const CaptionTask& task, const Trace& trace, uint64_t seed);

} // namespace cnm
