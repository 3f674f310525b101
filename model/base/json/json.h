#pragma once

#include "base/error.h"
#include "base/json/json_fwd.h"

#include <nlohmann/json.hpp>

#include <optional>
#include <string>
#include <string_view>

namespace cnm::inline base {

/// Parses `text`, which came from `file`. Comments are allowed; nesting is limited to 64 levels.
Json parseJson(std::string_view text, const Path& file);

/// Reads a JSON file of at most 2 GiB.
Json readJsonFile(const Path& file);

/// The text of a JSON file, within the same limits.
std::string readJsonText(const Path& file);

/// Never throws: bytes that are not UTF-8, as in some file names, become U+FFFD.
std::string toText(const Json& json, int indent = -1);

inline Json orNull(const std::optional<double>& value)
{
    return value ? Json(*value) : Json();
}

/// As toText() would write it.
std::string asValidUtf8(const std::string& text);

/// The library's message without its internal error code.
std::string describe(const Json::exception& error);

/// Runs `interpret`, and turns a missing or mistyped field into an error that names the file.
template <typename Function>
auto blamingFile(const Path& file, const std::string& kind, const Function& interpret)
{
    try {
        return interpret();
    } catch (const Json::exception& error) {
        throw FileError(file, "this is not a valid " + kind + " (" + describe(error) + ")");
    }
}

} // namespace cnm::inline base
