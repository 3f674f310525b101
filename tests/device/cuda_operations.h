#pragma once

#include "device/simulated_gpu.h"

namespace cnm::checks {

/// Why CUDA would fail at this operation, or would first have to compile it. Empty if neither holds.
std::string whyCudaCannot(const simulated::Operation& operation);

} // namespace cnm::checks
