#include "trace/module.h"

#include <algorithm>
#include <array>
#include <cctype>

namespace cnm {

std::string_view moduleName(Module module)
{
    constexpr std::array<std::string_view, moduleCount> names{"object", "attribute", "relation", "function"};
    return names.at(indexOf(module));
}

std::optional<Module> parseModule(std::string_view text)
{
    const auto lower = [](unsigned char letter) { return std::tolower(letter); };
    for (const Module module : allModules) {
        const std::string_view name = text.size() == 1 ? moduleName(module).substr(0, 1) : moduleName(module);
        if (std::ranges::equal(text, name, {}, lower, lower)) {
            return module;
        }
    }
    return std::nullopt;
}

} // namespace cnm
