#pragma once

#include "spec/device_choice.h"
#include "tensor/tensor.h"

#include <functional>
#include <optional>
#include <utility>

namespace cnm::inline tensor {

/// Which layers multiply bytes: the detector's convolutions, or the transformers' large matrices too. Only a feature
/// cache that began with the former asks for it.
enum class Int8Layers : uint8_t { None, Convolutions, All };

/// Where the networks run. The captioner is always float32; `visionType` is for the detector and the backbone.
struct Compute {
    at::Device device = at::kCPU;
    at::ScalarType visionType = at::kFloat;
    Int8Layers int8 = Int8Layers::None; ///< The others take `visionType`.
    std::string whyNotGpu;              ///< Set if there seems to be one, and it was not ruled out by choice.
    std::string gpuName;

    /// Such as "int8 and bfloat16". Results record it.
    [[nodiscard]] std::string precision() const;
    /// Such as "CPU (2 threads, float32)".
    [[nodiscard]] std::string description() const;
};

/// Call before the first tensor, since it may register the CUDA back end. Throws if CUDA is demanded but unusable.
Compute openCompute(ComputeChoice choice);

/// For work that runs only the captioner, so that no number type is announced that it does not use.
inline ComputeChoice inFloat32(ComputeChoice choice)
{
    return {choice.device, PrecisionChoice::Float32};
}

bool isOutOfGpuMemory(const std::exception& error);
/// It reads on from "since".
std::string describeGpuFailure(const std::exception& error);

/// Call while handling an exception of work on `failed`. Returns what to go on with if a GPU failed: its float32 if
/// our own choice of float16 gave no numbers, or else the CPU unless the GPU was demanded. Otherwise it throws.
Compute fallBack(const Compute& failed, ComputeChoice choice);

/// Gives other programs the memory that no tensor uses any more.
void releaseUnusedMemory(at::Device device);

/// Runs work(compute), and runs it again wherever a GPU that fails falls back to. `say` is told where.
template <typename Work>
auto onBestDevice(ComputeChoice choice, const std::function<void(const std::string&)>& say, const Work& work)
{
    for (Compute compute = openCompute(choice);;) {
        say("Running on the " + compute.description());
        try {
            return work(compute);
        } catch (const std::exception&) {
            releaseUnusedMemory(std::exchange(compute, fallBack(compute, choice)).device);
        }
    }
}

/// For onBestDevice() in a later step of work that has said where it runs.
inline std::function<void(const std::string&)> sayingOnlyChanges(const std::function<void(const std::string&)>& say)
{
    return [say, isFirst = true](const std::string& text) mutable {
        if (!std::exchange(isFirst, false)) {
            say(text);
        }
    };
}

/// The host does not wait for the device's queue, unless the tensor is large or pinned.
Tensor toDevice(const Tensor& tensor, at::Device device);

/// Into pinned memory, which a large result reaches sooner. A GPU has failed if they are not all numbers.
Tensor toHost(const Tensor& tensor);

} // namespace cnm::inline tensor
