#include "base/json/json.h"

#include "base/files.h"
#include "base/limits.h"

namespace cnm::inline base {
namespace {

constexpr int maxDepth = limits::jsonDepth;

// Copying a value recurses, so depth is checked on the text. The parser's own callback is quadratic on long arrays.
bool isTooDeep(std::string_view text)
{
    int depth = 0;
    bool inString = false;
    for (size_t at = 0; at < text.size() && depth <= maxDepth; ++at) {
        const char c = text[at];
        if (inString) {
            at += c == '\\' ? 1 : 0;
            inString = c != '"';
        } else if (c == '/') {
            const size_t end =
                text.substr(at).starts_with("/*") ? text.find("*/", at + 2) : text.find_first_of("\r\n", at);
            at = end == std::string_view::npos ? text.size() : end + (text[end] == '*' ? 1 : 0);
        } else {
            inString = c == '"';
            depth += static_cast<int>(c == '[' || c == '{') - static_cast<int>(c == ']' || c == '}');
        }
    }
    return depth > maxDepth;
}

void requireShallow(std::string_view text, const Path& file)
{
    if (isTooDeep(text)) {
        throw FileError(file, "it is nested deeper than the limit of " + std::to_string(maxDepth) + " levels");
    }
}

} // namespace

std::string readJsonText(const Path& file)
{
    std::string text = readTextFile(file, limits::jsonBytes);
    requireShallow(text, file);
    return text;
}

Json parseJson(std::string_view text, const Path& file)
{
    requireShallow(text, file);
    return blamingFile(file, "JSON file", [text] { return Json::parse(text, nullptr, true, true); });
}

Json readJsonFile(const Path& file)
{
    return parseJson(readTextFile(file, limits::jsonBytes), file);
}

std::string toText(const Json& json, int indent)
{
    return json.dump(indent, ' ', false, Json::error_handler_t::replace);
}

std::string asValidUtf8(const std::string& text)
{
    return Json::parse(toText(text));
}

std::string describe(const Json::exception& error)
{
    const std::string message = error.what();
    const size_t start = message.find("] ") + 2;
    return message.substr(start, message.find("; last read") - start);
}

} // namespace cnm::inline base
