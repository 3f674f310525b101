#include "cli/commands/doctor_facts.h"

#include "base/resources.h"
#include "gpu/driver.h"
#include "gpu/runtime.h"
#include "tensor/cuda.h"

#include <unistd.h>

namespace cnm::cli {
namespace {

std::string describeGpus(const std::optional<Driver>& driver)
{
    std::string text;
    for (const Gpu& gpu : driver.value_or(Driver()).gpus) {
        text += (text.empty() ? "" : "; ") + gpu.name + ", " + gigabytes(gpu.bytes) + ", compute capability " +
                capabilityText(gpu.capability);
    }
    return text.empty() ? "none was found" : text;
}

std::string describeRuntime()
{
    const auto runtime = GpuRuntime::pinned();
    if (!runtime) {
        return "that of your own LibTorch, in " + libTorchFolder().string();
    }
    return runtime->missing().empty() ? "installed in " + runtime->folder.string()
                                      : "not installed (a download of " + runtime->downloadSize() + ")";
}

} // namespace

std::vector<DoctorFact> factsOfComputer()
{
    const auto driver = findDriver();
    return {{"program", "Program", "CNM Studio " CNM_VERSION " with " + libTorchName()},
            {"driver", "NVIDIA driver", driver ? driver->description() : "none is installed"},
            {"gpu", "GPU", describeGpus(driver)},
            {"runtime", "GPU runtime", describeRuntime()},
            {"cache", "Cache", describeFolder(userCacheFolder())},
            {"data", "Your data", describeFolder(userDataFolder())}};
}

std::string describeFolder(const Path& folder)
{
    std::error_code ignored;
    Path existing = std::filesystem::absolute(folder, ignored);
    while (existing.has_relative_path() && !std::filesystem::exists(existing, ignored)) {
        existing = existing.parent_path();
    }
    if (access(existing.c_str(), W_OK) != 0 || !std::filesystem::is_directory(existing, ignored)) {
        return folder.string() + " (cannot be written)";
    }
    const auto free = static_cast<int64_t>(std::filesystem::space(existing, ignored).available);
    return folder.string() + " (" + gigabytes(free) + " free)";
}

std::string withoutHome(std::string text)
{
    const char* variable = std::getenv("HOME");
    const std::string home = (Path(variable != nullptr ? variable : "") / "").string();
    for (size_t at = 0; home.size() > 1 && (at = text.find(home, at)) != std::string::npos; ++at) {
        if (at == 0 || text[at - 1] == ' ' || text[at - 1] == '(') {
            text.replace(at, home.size(), "~/");
        }
    }
    return text;
}

} // namespace cnm::cli
