#pragma once

#include "explain/captioning.h"

namespace cnm::inline explain {

/// `found` if the search scores it more than `lead` above `held`, or if the model can no longer write `held`. Otherwise
/// the trace of `held` on the task's photo.
Trace steadyCaption(const Model& model, const CaptionTask& task, const CaptionOptions& options, Trace found,
                    const Words& held, float lead);

} // namespace cnm::inline explain
