#pragma once

#include "engine/engine.h"

namespace cnm {

/// Like createEngine(), but opens the engine and LibTorch as a library only now. The window uses this on its worker
/// thread, so that it is on screen before LibTorch has loaded.
std::unique_ptr<Engine> loadEngine(const EngineOptions& options);

} // namespace cnm

extern "C" cnm::Engine* cnmCreateEngine(const cnm::EngineOptions& options);
