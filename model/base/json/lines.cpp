#include "base/json/lines.h"

#include "base/files.h"

namespace cnm::inline base {

void readAppendedLines(const Path& file, int supportedFormat, const std::function<void(const Json&)>& read,
                       const std::function<bool(std::string_view)>& isWanted)
{
    constexpr std::uintmax_t maxBytes = 2ULL << 30;
    if (std::error_code ignored; !std::filesystem::exists(file, ignored)) {
        return;
    }
    const std::string text = readFile(file, maxBytes);
    for (std::string_view rest = text; !rest.empty();) {
        const std::string_view line = rest.substr(0, rest.find('\n'));
        rest.remove_prefix(std::min(line.size() + 1, rest.size()));
        if (line.empty() || (isWanted && !isWanted(line))) {
            continue;
        }
        Json json;
        try {
            json = parseJson(line, file);
        } catch (const FileError&) {
            continue; // What an interrupted append left.
        }
        blamingFile(file, "list of captions", [&] {
            requireKnownFormat(file, json.at("format"), supportedFormat);
            read(json);
        });
    }
}

} // namespace cnm::inline base
