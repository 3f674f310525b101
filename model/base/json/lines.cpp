#include "base/json/lines.h"

#include "base/files.h"
#include "base/limits.h"

namespace cnm::inline base {

void forEachJsonLine(const Path& file, std::uintmax_t maxBytes,
                     const std::function<void(const Json&, size_t line)>& read)
{
    const std::string text = readTextFile(file, maxBytes);
    size_t number = 0;
    for (std::string_view rest = text; !rest.empty();) {
        const std::string_view line = rest.substr(0, rest.find_first_of("\r\n"));
        rest.remove_prefix(std::min(line.size() + (rest.substr(line.size()).starts_with("\r\n") ? 2 : 1), rest.size()));
        const Path place = file.string() + ": line " + std::to_string(++number);
        if (line.size() > limits::traceBytes) {
            throw FileError(place, limits::traceBytes.passed());
        }
        try {
            if (line.find_first_not_of(" \t") != std::string_view::npos) {
                blamingFile(place, "record", [&] { read(parseJson(line, place), number); });
            }
        } catch (const FileError&) {
            throw;
        } catch (const Error& error) {
            throw FileError(place, error.what());
        }
    }
}

void readAppendedLines(const Path& file, int supportedFormat, const std::function<void(const Json&)>& read,
                       const std::function<bool(std::string_view)>& isWanted)
{
    if (std::error_code ignored; !std::filesystem::exists(file, ignored)) {
        return;
    }
    const std::string text = readFile(file, limits::jsonBytes);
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
