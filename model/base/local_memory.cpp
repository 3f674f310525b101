#include "base/local_memory.h"

#include "base/digest.h"
#include "base/resources.h"

#include <algorithm>
#include <fstream>
#include <iomanip>
#include <random>
#include <sstream>

namespace cnm::inline base {
namespace {

constexpr int memoryFormat = 1;
constexpr std::string_view tagMark = "#place-";
constexpr size_t tagDigits = 16;

/// Entries are spread over 256 files, so that looking one up stays quick.
Path fileOf(std::string_view topic, const std::string& digits)
{
    return userDataFolder() / "memory" / topic / digits.substr(0, 2);
}

} // namespace

void remember(std::string_view topic, std::string_view key, std::string_view value)
{
    const std::string digits = hexadecimal(mixBits(checksum(key)));
    const Path file = fileOf(topic, digits);
    if (!file.is_absolute() || recall(topic, key) == value) {
        return;
    }
    std::error_code ignored;
    std::filesystem::create_directories(file.parent_path(), ignored);
    std::filesystem::permissions(file.parent_path(), std::filesystem::perms::owner_all, ignored);
    std::string flat(value);
    std::ranges::replace(flat, '\n', '\0'); // No path holds a zero.
    // The break comes first, to end a line that was cut short. The last mark shows that this one was not.
    std::ofstream(file, std::ios::app) << '\n' << memoryFormat << ' ' << digits << ' ' << std::quoted(flat) << ';';
}

std::optional<std::string> recall(std::string_view topic, std::string_view key)
{
    const std::string digits = hexadecimal(mixBits(checksum(key)));
    const std::string start = std::to_string(memoryFormat) + ' ' + digits + ' ';
    std::optional<std::string> latest;
    std::ifstream stream(fileOf(topic, digits));
    for (std::string line; std::getline(stream, line);) {
        if (line.starts_with(start) && line.ends_with("\";")) {
            std::istringstream(line.substr(start.size())) >> std::quoted(latest.emplace());
            std::ranges::replace(*latest, '\0', '\n');
        }
    }
    return latest;
}

std::string privateName(const Path& file)
{
    if (file.empty()) {
        return {};
    }
    const Path whole = std::filesystem::absolute(file).lexically_normal();
    std::random_device random;
    const std::string tag =
        recall("tags", whole.native()).value_or(hexadecimal(Digest().add(random()).add(random()).value()));
    remember("tags", whole.native(), tag);
    remember("places", tag, whole.native());
    return whole.filename().string().append(tagMark).append(tag);
}

Path pathOfPrivateName(const std::string& name)
{
    const size_t mark = name.rfind(tagMark);
    if (mark == std::string::npos || mark + tagMark.size() + tagDigits != name.size()) {
        return name;
    }
    return recall("places", name.substr(mark + tagMark.size())).value_or(name.substr(0, mark));
}

} // namespace cnm::inline base
