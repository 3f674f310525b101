#pragma once

#include <cstddef>
#include <cstdint>

/// A LibTorch back end that computes on the CPU but, like CUDA, refuses to mix its tensors with the CPU's.
namespace cnm::simulated {

/// From then on openCompute() takes it for the GPU. Call before the first tensor.
void plugIn();

/// How often CUDA would have made the host wait for its queue: for a result, or for a copy from unpinned memory.
int64_t waits();

/// Allocations past this many bytes in all run out of memory.
void limitMemory(size_t bytes);

} // namespace cnm::simulated
