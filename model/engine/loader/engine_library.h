#pragma once

#include "engine/api/engine.h"

namespace cnm::inline engine_loader {

/// Like createEngine(), but opens the engine and LibTorch as a library only now. The window uses this on its worker
/// thread, so that it is on screen before LibTorch has loaded.
std::unique_ptr<Engine> loadEngine(const EngineOptions& options);

} // namespace cnm::inline engine_loader
