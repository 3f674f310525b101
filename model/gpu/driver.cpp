#include "gpu/driver.h"

#include <dlfcn.h>

#include <array>
#include <fstream>

namespace cnm::inline gpu {
namespace {

// From the driver's cuda.h, which we do not build against.
constexpr int success = 0;
constexpr int notFound = 500;
constexpr int noDevice = 100;
constexpr int capabilityMajor = 75;
constexpr int capabilityMinor = 76;

template <typename... Arguments>
int call(void* library, const char* function, Arguments... arguments)
{
    void* address = dlsym(library, function);
    return address != nullptr ? reinterpret_cast<int (*)(Arguments...)>(address)(arguments...) : notFound;
}

Gpu gpuAt(void* library, int index)
{
    int device = 0;
    int major = 0;
    int minor = 0;
    size_t bytes = 0;
    std::array<char, 256> name{};
    call(library, "cuDeviceGet", &device, index);
    call(library, "cuDeviceGetName", name.data(), static_cast<int>(name.size() - 1), device);
    call(library, "cuDeviceGetAttribute", &major, capabilityMajor, device);
    call(library, "cuDeviceGetAttribute", &minor, capabilityMinor, device);
    call(library, "cuDeviceTotalMem_v2", &bytes, device);
    return {name.data(), (10 * major) + minor, static_cast<int64_t>(bytes)};
}

} // namespace

bool Gpu::hasTensorCores() const
{
    constexpr int volta = 70;
    constexpr int turing = 75;
    // Only the name tells Turing's cards apart. The GTX 16s, the MX450 and MX550, and the T400 to T2000 have none.
    const bool isT4 = (name + " ").find(" T4 ") != std::string::npos;
    return capability == turing ? isT4 || name.find("RTX") != std::string::npos : capability >= volta;
}

std::string Driver::description() const
{
    return (release.empty() ? "" : release + ", ") + "for CUDA " + cudaVersionText(cudaVersion);
}

std::optional<Driver> findDriver()
{
    void* library = dlopen("libcuda.so.1", RTLD_LAZY); // Never closed: it starts threads of its own.
    if (library == nullptr) {
        return std::nullopt;
    }
    Driver driver;
    std::ifstream("/sys/module/nvidia/version") >> driver.release;
    call(library, "cuDriverGetVersion", &driver.cudaVersion);
    if (const int status = call(library, "cuInit", 0U); status != success) {
        const char* words = nullptr;
        call(library, "cuGetErrorString", status, &words);
        if (status != noDevice) {
            driver.failure = words != nullptr ? words : "error " + std::to_string(status);
        }
        return driver;
    }
    int count = 0;
    call(library, "cuDeviceGetCount", &count);
    for (int index = 0; index < count; ++index) {
        driver.gpus.push_back(gpuAt(library, index));
    }
    return driver;
}

std::string cudaVersionText(int64_t version)
{
    return std::to_string(version / 1000) + "." + std::to_string(version % 1000 / 10);
}

std::string capabilityText(int capability)
{
    return std::to_string(capability / 10) + "." + std::to_string(capability % 10);
}

} // namespace cnm::inline gpu
