#include "gpu/runtime.h"

#include "base/files.h"
#include "base/resources.h"
#include "base/table.h"

#include <algorithm>
#include <numeric>
#include <sstream>

namespace cnm::inline gpu {
namespace {

int64_t sumOf(const std::vector<Wheel>& wheels, int64_t Wheel::* bytes)
{
    return std::transform_reduce(wheels.begin(), wheels.end(), int64_t{0}, std::plus(),
                                 [bytes](const Wheel& wheel) { return wheel.*bytes; });
}

} // namespace

std::optional<GpuRuntime> GpuRuntime::pinned()
{
    const Path list = installPrefix() / "lib" / "cnm-studio" / "libtorch-wheels.txt";
    if (!holdsSomething(list)) {
        return std::nullopt;
    }
    GpuRuntime runtime;
    for (const std::string& line : splitLines(readFile(list, 1 << 20))) {
        std::istringstream columns(line);
        std::string use;
        Wheel wheel;
        columns >> use >> wheel.sha256 >> wheel.bytes >> wheel.unpackedBytes >> wheel.place;
        if (use == "gpu" || use == "both") {
            runtime.wheels.push_back(wheel);
        }
        if (const std::string name = wheel.fileName(); name.starts_with("torch-")) {
            runtime.folder = userCacheFolder() / ("lib" + name.substr(0, name.find('-', name.find('.'))));
        }
    }
    return runtime;
}

std::vector<Wheel> GpuRuntime::missing() const
{
    std::vector<Wheel> absent;
    std::ranges::copy_if(wheels, std::back_inserter(absent), [this](const Wheel& wheel) {
        std::error_code ignored;
        return !std::filesystem::exists(markerOf(wheel), ignored);
    });
    return absent;
}

std::string GpuRuntime::downloadSize() const
{
    return gigabytes(sumOf(missing(), &Wheel::bytes));
}

std::string GpuRuntime::sizeOnDisk() const
{
    return gigabytes(sumOf(missing(), &Wheel::unpackedBytes));
}

std::string gigabytes(int64_t bytes)
{
    return decimal(std::max(static_cast<double>(bytes) / 1e9, bytes > 0 ? 0.1 : 0), 1) + " GB";
}

} // namespace cnm::inline gpu
