// The tables of what a captioner is built from. CONTRIBUTING.md says how to add to them.
#include "captioner/parts.h"

#include "captioner/decoder.h"
#include "captioner/modules/visual_module.h"

namespace cnm::inline captioner {

// NOLINTNEXTLINE(readability-redundant-declaration): in a unity build
ModuleFactory objectModule, attributeModule, relationModule;

std::vector<ModuleType>& moduleTypes()
{
    static std::vector<ModuleType> types{
        {"object", objectModule},
        {"attribute", attributeModule},
        {"relation", relationModule},
    };
    return types;
}

DecoderFactory cnmDecoder, classicalDecoder;

std::vector<DecoderType>& decoderTypes()
{
    static std::vector<DecoderType> types{
        {"cnm", cnmDecoder, ""},
        {"classical", classicalDecoder, "grid"},
    };
    return types;
}

const DecoderType& decoderTypeOf(const Architecture& architecture)
{
    std::string names;
    for (const DecoderType& type : decoderTypes()) {
        if (type.name == architecture.decoder) {
            return type;
        }
        names += (names.empty() ? "" : ", ") + type.name;
    }
    throw Error("there is no decoder named " + architecture.decoder + ", only " + names);
}

std::vector<Module> knownModules()
{
    std::vector<Module> modules{Module::Function};
    for (const ModuleType& type : moduleTypes()) {
        modules.push_back(moduleNamed(type.name).value_or(Module::Function));
    }
    return modules;
}

void requireKnownParts(const Architecture& architecture, const Path& file)
{
    for (const auto& [name, tags] : architecture.extraModules) {
        if (moduleNamed(name) <= Module::Grid || std::ranges::count(moduleTypes(), name, &ModuleType::name) == 0) {
            throw FileError(file, "this program has no extra module named " + name);
        }
    }
    try {
        decoderTypeOf(architecture);
    } catch (const Error& error) {
        throw FileError(file, error.what());
    }
}

} // namespace cnm::inline captioner
