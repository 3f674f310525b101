#pragma once

#include "engine/engine.h"
#include "net/device.h"

namespace cnm {

/// An engine that stays on one device.
std::unique_ptr<Engine> createPipeline(const Compute& compute, const Path& tagger);

} // namespace cnm
