#pragma once

#include "explain/captioning.h"

namespace cnm::inline explain {

/// Gives each trace captions that differ from its own, and from each other, in the things that they name. A beam's
/// captions seldom do, so this searches again without the subjects so far. The traces must be tagged.
void addAlternatives(const Model& model, std::vector<CaptionTask> tasks, const std::vector<NamesOnOffer>& names,
                     const CaptionOptions& options, std::vector<Trace>& traces);

} // namespace cnm::inline explain
