#include "net/device.h"

#include "base/error.h"

#include <ATen/Parallel.h>
#include <ATen/detail/CUDAHooksInterface.h>

#include <dlfcn.h>
#include <malloc.h>

#include <optional>

namespace cnm {
namespace {

// By default glibc returns every large tensor to the kernel, and the next one pays a page fault for each 4 kB.
void keepFreedMemory()
{
    mallopt(M_MMAP_THRESHOLD, 32 << 20);
    mallopt(M_TRIM_THRESHOLD, 256 << 20);
    mallopt(M_ARENA_MAX, 1);
}

Path libTorchFolder()
{
    Dl_info info{};
    dladdr(dlsym(RTLD_DEFAULT, "_ZN2at15get_num_threadsEv"), &info);
    return info.dli_fname != nullptr ? Path(info.dli_fname).parent_path() : Path();
}

/// Why CUDA cannot be used, or nothing if it can.
std::optional<std::string> loadCuda()
{
    if (dlopen("libcuda.so.1", RTLD_LAZY) == nullptr) {
        return "no NVIDIA driver is installed";
    }
    if (dlopen((libTorchFolder() / "libtorch_cuda.so").c_str(), RTLD_LAZY | RTLD_GLOBAL) == nullptr) {
        return std::string("LibTorch's CUDA libraries did not load (") + dlerror() + "), so run ./build.sh again";
    }
    try {
        if (!at::detail::getCUDAHooks().hasCUDA()) {
            return "the NVIDIA driver reports no GPU, or is too old for this LibTorch";
        }
        // A GPU that this LibTorch has no kernels for fails only when one runs.
        at::ones({1}, at::kCUDA).add(1).item<float>();
    } catch (const std::exception& error) {
        return firstLine(error);
    }
    return std::nullopt;
}

} // namespace

std::string Compute::description() const
{
    const std::string type = visionType == at::kBFloat16 ? "bfloat16" : "float32";
    if (device.is_cuda()) {
        return "GPU (CUDA, " + type + ")";
    }
    const int threads = at::get_num_threads();
    return "CPU (" + std::to_string(threads) + (threads == 1 ? " thread, " : " threads, ") + type + ")";
}

bool processorHasBFloat16()
{
#if defined(__x86_64__)
    // oneDNN's own check is also true where AVX-512 only emulates bfloat16, which is slower than float32.
    return __builtin_cpu_supports("avx512bf16") != 0;
#else
    return false;
#endif
}

Compute openCompute(ComputeChoice choice)
{
    keepFreedMemory();
    Compute compute;
    if (choice.device != DeviceChoice::Cpu) {
        static const auto obstacle = loadCuda();
        if (!obstacle) {
            compute.device = at::Device(at::kCUDA, 0);
        } else if (choice.device == DeviceChoice::Cuda) {
            throw Error("CUDA cannot be used: " + *obstacle);
        }
    }
    const bool fastBFloat16 = compute.device.is_cpu() && processorHasBFloat16();
    if (choice.precision == PrecisionChoice::BFloat16 || (choice.precision == PrecisionChoice::Auto && fastBFloat16)) {
        compute.visionType = at::kBFloat16;
    }
    return compute;
}

} // namespace cnm
