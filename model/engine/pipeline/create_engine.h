#pragma once

#include "engine/api/engine.h"

namespace cnm::inline engine_pipeline {

/// It goes on with the CPU when a GPU fails.
std::unique_ptr<Engine> createEngine(const EngineOptions& options);

} // namespace cnm::inline engine_pipeline
