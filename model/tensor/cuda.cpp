#include "tensor/cuda.h"

#include "gpu/cuda_libraries.h"
#include "tensor/device.h"

#include <ATen/detail/CUDAHooksInterface.h>
#include <torch/csrc/api/include/torch/version.h>

#include <dlfcn.h>

namespace cnm::inline tensor {
namespace {

std::optional<GpuObstacle> unusable(std::string cause, std::string advice)
{
    return GpuObstacle{GpuObstacle::Kind::Unusable, std::move(cause), std::move(advice)};
}

std::optional<GpuObstacle> loadBackEnd(const Driver& driver, const std::optional<GpuRuntime>& runtime)
{
    try {
        loadCudaLibraries(runtime ? runtime->folder / "torch" / "lib" : libTorchFolder());
    } catch (const Error& error) {
        return unusable(std::string("the CUDA libraries did not load (") + error.what() + ")",
                        runtime ? "Run cnm gpu install --force."
                                : "This program was built on your own LibTorch. Build it on one that has CUDA.");
    }
    const at::CUDAHooksInterface& hooks = at::detail::getCUDAHooks();
    // LibTorch looks for its back end only once. Captioning on the CPU does not make it look, but other work may.
    if (!hooks.hasCUDART()) {
        return unusable("LibTorch has settled on the CPU", "Start the program again.");
    }
    if (hooks.versionCUDART() / 1000 > driver.cudaVersion / 1000) {
        return unusable("the NVIDIA driver is too old (" + driver.description() + ")",
                        "Your LibTorch needs a driver for CUDA " + cudaVersionText(hooks.versionCUDART()) +
                            ". Install one, or build on the pinned LibTorch.");
    }
    return std::nullopt;
}

} // namespace

CudaStart startCuda()
{
    const std::optional<Driver> driver = findDriver();
    const std::optional<GpuRuntime> runtime = GpuRuntime::pinned();
    CudaStart start{.obstacle = findObstacle(driver, runtime)};
    if (start.obstacle || !driver) {
        return start;
    }
    start.gpu = driver->gpus.front();
    try {
        start.obstacle = loadBackEnd(*driver, runtime);
        if (!start.obstacle) {
            // A GPU that LibTorch or cuBLAS has no kernels for fails only when one runs.
            const Tensor ones = at::ones({8, 8}, at::kCUDA);
            ones.mm(ones).sum().item<float>();
        }
    } catch (const std::exception& error) {
        start.obstacle = unusable(describeGpuFailure(error),
                                  "Check with nvidia-smi that the GPU has free memory. If it has, update the driver.");
    }
    return start;
}

std::string libTorchName()
{
    return "LibTorch " TORCH_VERSION;
}

Path libTorchFolder()
{
    Dl_info info{};
    dladdr(dlsym(RTLD_DEFAULT, "_ZN2at15get_num_threadsEv"), &info);
    return info.dli_fname != nullptr ? Path(info.dli_fname).parent_path().lexically_normal() : Path();
}

} // namespace cnm::inline tensor
