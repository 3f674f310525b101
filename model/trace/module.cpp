#include "trace/module.h"

#include "base/error.h"

#include <algorithm>
#include <array>
#include <cctype>
#include <sstream>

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

std::string layoutLetters(const std::vector<Module>& layout)
{
    std::string letters;
    for (const Module module : layout) {
        letters += letters.empty() ? "" : ",";
        letters += static_cast<char>(std::toupper(moduleName(module).front()));
    }
    return letters;
}

std::vector<Module> parseModules(std::string list)
{
    std::ranges::replace(list, ',', ' ');
    std::istringstream names(list);
    std::vector<Module> modules;
    for (std::string name; names >> name;) {
        const auto module = parseModule(name);
        if (!module) {
            throw Error(name + " is not object, attribute, relation or function (O, A, R or F)");
        }
        modules.push_back(*module);
    }
    if (modules.empty()) {
        throw Error("no module is named");
    }
    return modules;
}

} // namespace cnm
