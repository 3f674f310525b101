#pragma once

#include "engine/api/engine.h"
#include "tensor/device.h"

namespace cnm::inline engine_pipeline {

/// An engine that stays on one device.
std::unique_ptr<Engine> createPipeline(const Compute& compute, const Path& tagger);

} // namespace cnm::inline engine_pipeline
