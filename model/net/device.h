#pragma once

#include "net/device_choice.h"
#include "net/tensor.h"

#include <functional>
#include <optional>

namespace cnm {

/// Which of the calibrated layers multiply bytes. A transformer's linear layers lose more by it than convolutions.
enum class Int8Layers : uint8_t { None, Convolutions, All };

/// Where the networks run. The captioner is always float32; `visionType` is for the detector and the backbone.
struct Compute {
    at::Device device = at::kCPU;
    at::ScalarType visionType = at::kFloat;
    Int8Layers int8 = Int8Layers::None; ///< The others take `visionType`.
    std::string whyNotGpu;              ///< Set if there seems to be one, and it was not ruled out by choice.

    /// Such as "int8 convolutions and bfloat16". Results record it.
    [[nodiscard]] std::string precision() const;
    /// Such as "CPU (2 threads, float32)".
    [[nodiscard]] std::string description() const;
};

/// Call before the first tensor, since it may register the CUDA back end. Throws if CUDA is demanded but unusable.
Compute openCompute(ComputeChoice choice);

/// The same device with the precision of this name, if it has that.
std::optional<Compute> withPrecision(const Compute& compute, const std::string& precision);

/// For work that runs only the captioner, so that no number type is announced that it does not use.
inline ComputeChoice inFloat32(ComputeChoice choice)
{
    return {choice.device, PrecisionChoice::Float32};
}

/// Call while handling an exception of work on `failed`. Returns the CPU to go on with if a GPU ran out of memory and
/// was not demanded, and otherwise throws.
Compute fallBackToCpu(const Compute& failed, ComputeChoice choice);

/// Runs work(compute), and runs it again on the CPU if a GPU runs out of memory. `say` is told where.
template <typename Work>
auto onBestDevice(ComputeChoice choice, const std::function<void(const std::string&)>& say, const Work& work)
{
    for (Compute compute = openCompute(choice);;) {
        say("Running on the " + compute.description());
        try {
            return work(compute);
        } catch (const c10::Error&) {
            compute = fallBackToCpu(compute, choice);
        }
    }
}

/// Through pinned memory, so that the host does not wait for the device's queue.
Tensor toDevice(const Tensor& tensor, at::Device device);

/// Into pinned memory, which a large result reaches sooner.
Tensor toHost(const Tensor& tensor);

} // namespace cnm
