#include "engine/loader/engine_library.h"

#include "base/resources.h"

#include <dlfcn.h>

namespace cnm::inline engine_loader {
namespace {

// OpenCV has loaded the reference BLAS by now. Without deep binding LibTorch would call that sgemm_ in place of its
// own, which is many times slower. The address sanitizer cannot work with deep binding.
#ifdef __SANITIZE_ADDRESS__
constexpr int ownSymbolsFirst = 0;
#else
constexpr int ownSymbolsFirst = RTLD_DEEPBIND;
#endif

} // namespace

std::unique_ptr<Engine> loadEngine(const EngineOptions& options)
{
    const Path file = installPrefix() / "lib" / "cnm-studio" / "libcnm-engine.so";
    // Never closed: LibTorch cannot be unloaded.
    void* library = dlopen(file.c_str(), RTLD_LAZY | RTLD_GLOBAL | ownSymbolsFirst);
    void* entry = library != nullptr ? dlsym(library, "cnmCreateEngine") : nullptr;
    if (entry == nullptr) {
        throw FileError(file, std::string("cannot be loaded (") + dlerror() + ")");
    }
    return std::unique_ptr<Engine>(reinterpret_cast<Engine* (*)(const EngineOptions&)>(entry)(options));
}

} // namespace cnm::inline engine_loader
