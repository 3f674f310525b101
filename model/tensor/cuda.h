#pragma once

#include "gpu/obstacle.h"

namespace cnm::inline tensor {

struct CudaStart {
    Gpu gpu;
    std::optional<GpuObstacle> obstacle;
};

/// Loads LibTorch's CUDA back end, and tries a product on the first GPU. It may be called again, as when
/// the runtime has been installed since.
CudaStart startCuda();

/// Such as "LibTorch 2.10.0".
std::string libTorchName();

/// The "torch/lib" folder that the running LibTorch came from.
Path libTorchFolder();

} // namespace cnm::inline tensor
