#include "gpu/cuda_libraries.h"

#include <dlfcn.h>

#include <array>
#include <map>

namespace cnm::inline gpu {
namespace {

// These open each other by name, and NVRTC its builtins, which only works if they are loaded already: a toolkit on the
// library path may be absent, or of another version. They are what PyTorch loads at its start, each after its needs.
constexpr std::array nvidiaLibraries{"libcudart",   "libcupti",  "libnvrtc-builtins", "libnvrtc",
                                     "libcublasLt", "libcublas", "libcudnn",          "libnvJitLink",
                                     "libcufft",    "libcurand", "libcusparse",       "libcusparseLt",
                                     "libcusolver", "libnccl",   "libnvshmem_host",   "libcufile"};

/// By their names up to ".so".
std::multimap<std::string, Path> librariesUnder(const Path& nvidia)
{
    std::multimap<std::string, Path> files;
    std::error_code absent;
    for (const auto& package : std::filesystem::directory_iterator(nvidia, absent)) {
        for (const auto& file : std::filesystem::directory_iterator(package.path() / "lib", absent)) {
            const std::string name = file.path().filename();
            files.emplace(name.substr(0, name.find(".so.")), file.path());
        }
    }
    return files;
}

// Never closed, since LibTorch cannot be unloaded.
bool load(const Path& file)
{
    constexpr int flags = RTLD_LAZY | RTLD_GLOBAL;
    return dlopen(file.filename().c_str(), flags | RTLD_NOLOAD) != nullptr || dlopen(file.c_str(), flags) != nullptr;
}

} // namespace

void loadCudaLibraries(const Path& torchLibraries)
{
    const auto files = librariesUnder(torchLibraries.parent_path().parent_path() / "nvidia");
    const auto require = [](const Path& file) {
        if (!load(file)) {
            throw Error(dlerror());
        }
    };
    for (const char* name : nvidiaLibraries) {
        for (auto [file, end] = files.equal_range(name); file != end; ++file) {
            require(file->second);
        }
    }
    require(torchLibraries / "libtorch_cuda.so");
}

} // namespace cnm::inline gpu
