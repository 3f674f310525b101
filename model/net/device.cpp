#include "net/device.h"

#include "base/error.h"
#include "net/one_dnn.h"
#include "net/processor.h"

#include <ATen/Context.h>
#include <ATen/Parallel.h>
#include <ATen/detail/CUDAHooksInterface.h>

#include <dlfcn.h>
#include <malloc.h>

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

constexpr std::string_view noDriver = "no NVIDIA driver is installed";

/// Why CUDA cannot be used, or nothing if it can.
std::optional<std::string> loadCuda()
{
    if (dlopen("libcuda.so.1", RTLD_LAZY) == nullptr) {
        return std::string(noDriver);
    }
    if (dlopen((libTorchFolder() / "libtorch_cuda.so").c_str(), RTLD_LAZY | RTLD_GLOBAL) == nullptr) {
        return std::string("LibTorch's CUDA libraries did not load (") + dlerror() + "); ./build.sh fetches them";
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

Compute onCpu(PrecisionChoice precision, std::string whyNotGpu)
{
    const bool isFast = precision == PrecisionChoice::Auto || precision == PrecisionChoice::Int8;
    Compute compute{.whyNotGpu = std::move(whyNotGpu)};
    if (precision == PrecisionChoice::BFloat16 || (isFast && processorHasBFloat16())) {
        compute.visionType = at::kBFloat16;
    } else if (precision == PrecisionChoice::Float16) {
        compute.visionType = at::kHalf;
    }
    if (hasOneDnn() && precision == PrecisionChoice::Int8) {
        compute.int8 = Int8Layers::All;
    } else if (hasOneDnn() && precision == PrecisionChoice::Auto && processorHasVnni()) {
        compute.int8 = Int8Layers::Convolutions;
    }
    return compute;
}

Compute onGpu(at::DeviceType type, PrecisionChoice precision)
{
    // cuDNN would otherwise round float32 to 10 bits.
    at::globalContext().setAllowTF32CuDNN(precision != PrecisionChoice::Float32);
    const at::ScalarType half = precision == PrecisionChoice::BFloat16 ? at::kBFloat16 : at::kHalf;
    return {at::Device(type, 0), precision == PrecisionChoice::Float32 ? at::kFloat : half};
}

/// Only LibTorch's own allocator throws a type for it; the driver and NVIDIA's libraries say so in words.
bool isOutOfMemory(const c10::Error& error)
{
    const std::string_view text = error.what_without_backtrace();
    return dynamic_cast<const c10::OutOfMemoryError*>(&error) != nullptr ||
           text.find("out of memory") != std::string_view::npos ||
           text.find("ALLOC_FAILED") != std::string_view::npos ||
           text.find("ALLOCATION_FAILED") != std::string_view::npos;
}

} // namespace

std::string Compute::precision() const
{
    const std::map<at::ScalarType, std::string> names{
        {at::kFloat, "float32"}, {at::kBFloat16, "bfloat16"}, {at::kHalf, "float16"}};
    constexpr std::array int8Names{"", "int8 convolutions and ", "int8 and "};
    const bool hasSevenBits = int8 != Int8Layers::None && !processorHasVnni();
    return (hasSevenBits ? "seven-bit " : "") + (int8Names.at(static_cast<size_t>(int8)) + names.at(visionType));
}

std::string Compute::description() const
{
    const std::string type = precision();
    if (!device.is_cpu()) {
        return "GPU (" + c10::DeviceTypeName(device.type()) + ", " + type + ")";
    }
    const int threads = at::get_num_threads();
    return c10::str("CPU (", threads, threads == 1 ? " thread, " : " threads, ", type, ")",
                    whyNotGpu.empty() ? "" : ", since ", whyNotGpu);
}

Compute openCompute(ComputeChoice choice)
{
    keepFreedMemory();
    const bool demandsCuda = choice.device == DeviceChoice::Cuda;
    if (choice.precision == PrecisionChoice::Int8 && demandsCuda) {
        throw Error("int8 runs only on the CPU");
    }
    if (choice.device == DeviceChoice::Cpu || choice.precision == PrecisionChoice::Int8) {
        return onCpu(choice.precision, "");
    }
    // A back end that the program has registered itself goes first. The tests' simulated GPU is one.
    if (c10::is_privateuse1_backend_registered()) {
        return onGpu(at::kPrivateUse1, choice.precision);
    }
    static const auto obstacle = loadCuda();
    if (!obstacle) {
        return onGpu(at::kCUDA, choice.precision);
    }
    if (demandsCuda) {
        throw Error("CUDA cannot be used: " + *obstacle);
    }
    return onCpu(choice.precision, *obstacle == noDriver ? "" : *obstacle);
}

std::optional<Compute> withPrecision(const Compute& compute, const std::string& precision)
{
    using enum PrecisionChoice;
    for (const PrecisionChoice choice : {Auto, Float32, BFloat16, Float16, Int8}) {
        Compute other =
            compute.device.is_cpu() ? onCpu(choice, compute.whyNotGpu) : onGpu(compute.device.type(), choice);
        if (other.precision() == precision) {
            return other;
        }
    }
    return std::nullopt;
}

Compute fallBackToCpu(const Compute& failed, ComputeChoice choice)
{
    try {
        throw;
    } catch (const c10::Error& error) {
        if (failed.device.is_cpu() || !isOutOfMemory(error)) {
            throw;
        }
    }
    if (choice.device == DeviceChoice::Cuda) {
        throw Error("the GPU ran out of memory, so free some of it, or choose the CPU");
    }
    return onCpu(choice.precision, "the GPU ran out of memory");
}

Tensor toDevice(const Tensor& tensor, at::Device device)
{
    return tensor.is_cpu() && !device.is_cpu() ? tensor.pin_memory().to(device, tensor.scalar_type(), true)
                                               : tensor.to(device);
}

Tensor toHost(const Tensor& tensor)
{
    return tensor.is_cpu()
               ? tensor
               : at::empty(tensor.sizes(), tensor.options().device(at::kCPU).pinned_memory(true)).copy_(tensor);
}

} // namespace cnm
