#include "engine/engine_library.h"

#include "base/resources.h"

#include <dlfcn.h>

namespace cnm {

std::unique_ptr<Engine> loadEngine(const EngineOptions& options)
{
    const Path file = installPrefix() / "lib" / "libcnm-engine.so";
    // Never closed: LibTorch cannot be unloaded.
    void* library = dlopen(file.c_str(), RTLD_LAZY | RTLD_GLOBAL);
    void* entry = library != nullptr ? dlsym(library, "cnmCreateEngine") : nullptr;
    if (entry == nullptr) {
        throw FileError(file, std::string("cannot be loaded (") + dlerror() + ")");
    }
    return std::unique_ptr<Engine>(reinterpret_cast<decltype(&cnmCreateEngine)>(entry)(options));
}

} // namespace cnm
