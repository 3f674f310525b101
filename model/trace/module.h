#pragma once

#include <array>
#include <cstdint>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace cnm::inline trace {

/// One of the paper's four, or any other that moduleNamed() gives. Such a value spells its name, so it means the same
/// in every model and every trace. Grid is no module: it is what a classical decoder attends over in their place.
// NOLINTNEXTLINE(performance-enum-size)
enum class Module : uint64_t { Object, Attribute, Relation, Function, Grid };
inline constexpr std::array paperModules{Module::Object, Module::Attribute, Module::Relation, Module::Function};

using ModuleWeights = std::map<Module, float>;

/// Nothing unless the name is 1 to 12 small letters.
std::optional<Module> moduleNamed(std::string_view name);
std::string moduleName(Module module);

/// The first letter for one of the paper's, and otherwise the name. It is in capitals.
std::string moduleSymbol(Module module);

/// Such as "F,A,O".
std::string layoutLetters(const std::vector<Module>& layout);

/// Takes a name or a symbol, in any case.
std::optional<Module> parseModule(std::string text);

/// With commas or spaces between. Throws Error for an empty list, and unless each is `known`, if any are.
std::vector<Module> parseModules(std::string list, std::span<const Module> known = paperModules);

} // namespace cnm::inline trace
