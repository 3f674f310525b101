#pragma once

#include "net/device_choice.h"
#include "net/tensor.h"

namespace cnm {

/// Where the networks run. The captioner is always float32; `visionType` is for the detector and the backbone.
struct Compute {
    at::Device device = at::kCPU;
    at::ScalarType visionType = at::kFloat;

    /// Such as "CPU (2 threads, float32)".
    [[nodiscard]] std::string description() const;
};

/// Call before the first tensor, since it may register the CUDA back end. Throws if CUDA is demanded but unusable.
Compute openCompute(ComputeChoice choice);

bool processorHasBFloat16();

} // namespace cnm
