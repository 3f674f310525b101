#include "gpu/obstacle.h"

namespace cnm::inline gpu {

std::optional<GpuObstacle> findObstacle(const std::optional<Driver>& driver, const std::optional<GpuRuntime>& runtime)
{
    using enum GpuObstacle::Kind;
    if (!driver) {
        return GpuObstacle{NoGpu, "no NVIDIA driver is installed",
                           "If this computer has an NVIDIA GPU, install its driver, which is nvidia-driver on Debian."};
    }
    if (!driver->failure.empty()) {
        return GpuObstacle{Unusable, "the NVIDIA driver did not start (" + driver->failure + ")",
                           "Restart the computer, which is needed after the driver has been updated. If nvidia-smi "
                           "fails too, install the driver again."};
    }
    if (driver->gpus.empty()) {
        return GpuObstacle{NoGpu, "the NVIDIA driver reports no GPU",
                           "On a cluster, ask for a GPU in your job. Also check that CUDA_VISIBLE_DEVICES does not "
                           "hide it."};
    }
    if (!runtime) {
        return std::nullopt;
    }
    if (const Gpu& gpu = driver->gpus.front(); gpu.capability < GpuRuntime::oldestCapability) {
        return GpuObstacle{Unusable, "the " + gpu.name + " is too old",
                           "It has compute capability " + capabilityText(gpu.capability) + ", and " +
                               capabilityText(GpuRuntime::oldestCapability) +
                               " is needed. If you have a newer GPU too, choose it with CUDA_VISIBLE_DEVICES."};
    }
    if (driver->cudaVersion < GpuRuntime::oldestCuda) {
        return GpuObstacle{Unusable, "the NVIDIA driver is too old (" + driver->description() + ")",
                           std::string("Install driver ") + GpuRuntime::oldestDriver + " or a newer one."};
    }
    if (!runtime->missing().empty()) {
        return GpuObstacle{NoRuntime, "the GPU runtime is not installed",
                           "Run cnm gpu install, which downloads " + runtime->downloadSize() + "."};
    }
    return std::nullopt;
}

} // namespace cnm::inline gpu
