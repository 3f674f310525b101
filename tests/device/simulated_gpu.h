#pragma once

#include <c10/core/ScalarType.h>

#include <set>
#include <string>
#include <vector>

/// A LibTorch back end that computes on the CPU but, like CUDA, refuses to mix its tensors with the CPU's.
namespace cnm::simulated {

/// From then on openCompute() takes it for the GPU. Call before the first tensor.
void plugIn();

/// How often CUDA would have made the host wait for its queue: for a result, or for a large or blocking copy.
int64_t waits();

/// Allocations past this many bytes in all run out of memory.
void limitMemory(size_t bytes);

/// The most that was in use since the last call, or since the start.
size_t takePeakMemory();

enum class Fault : uint8_t {
    None,
    Sticky,     ///< As after a bad address, every operation and copy throws c10::Error.
    Compiler,   ///< As from NVRTC, operations throw std::runtime_error.
    NotNumbers, ///< Operations quietly give NaN.
    BadFloat16, ///< Only those in float16 do.
};

/// So many more operations work.
void failAfter(int64_t operations, Fault fault);

int64_t operationCount();

struct Operation {
    std::string name; ///< Such as "aten::add".
    std::string overload;
    std::vector<c10::ScalarType> types; ///< Of its tensor arguments.

    auto operator<=>(const Operation&) const = default;
};

/// Every one that has needed a kernel of the device's own.
std::set<Operation> operations();

} // namespace cnm::simulated
