#pragma once

#include "base/error.h"

namespace cnm::inline gpu {

/// Loads the CUDA back end in `torchLibraries`, which is a "torch/lib" folder, after the NVIDIA libraries that wheels
/// put beside "torch". LibTorch's CPU part must be loaded already. Throws Error with the loader's words.
void loadCudaLibraries(const Path& torchLibraries);

} // namespace cnm::inline gpu
