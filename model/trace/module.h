#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace cnm {

/// The order is that of the controller's outputs. The first three look at regions.
enum class Module : uint8_t { Object, Attribute, Relation, Function };

inline constexpr size_t moduleCount = 4;
inline constexpr size_t visualModuleCount = 3;
inline constexpr std::array allModules{Module::Object, Module::Attribute, Module::Relation, Module::Function};

constexpr size_t indexOf(Module module)
{
    return static_cast<size_t>(module);
}

/// In lower case, as in JSON.
std::string_view moduleName(Module module);

/// Accepts a name or its first letter, in any case.
std::optional<Module> parseModule(std::string_view text);

/// Such as "F,A,O".
std::string layoutLetters(const std::vector<Module>& layout);

/// Names or letters, with commas or spaces between. Throws Error for anything else, and for an empty list.
std::vector<Module> parseModules(std::string list);

} // namespace cnm
