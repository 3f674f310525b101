#pragma once

#include "explain/captioning.h"

namespace cnm::inline explain {

/// The search's caption if it scores more than `lead` above `held`, or if the model can no longer write `held`.
/// Otherwise the trace of `held` on the task's photo. An infinite lead spares the search.
Trace steadyCaption(const Model& model, const CaptionTask& task, const CaptionOptions& options, const Words& held,
                    float lead);

} // namespace cnm::inline explain
