#pragma once

#include "base/json/json.h"

#include <set>
#include <span>

/// A settings struct lists its fields once, in a member template `fields(visitor)`. These visitors then read and write
/// it as JSON. A number's entry gives its range, `visitor("layers", layers, 1, 8)`, and an enum's its names in order.
namespace cnm::inline base {

template <typename Settings>
Json settingsToJson(Settings settings)
{
    Json json = Json::object();
    settings.fields([&]<typename T>(const char* key, T& value, [[maybe_unused]] auto... range) {
        if constexpr (std::is_aggregate_v<T>) {
            json[key] = settingsToJson(value);
        } else if constexpr (std::is_enum_v<T>) {
            json[key] = (range.at(static_cast<size_t>(value)), ...);
        } else if (!Json(value).empty()) { // An empty table is left out.
            json[key] = value;
        }
    });
    return json;
}

namespace detail {

double readNumber(const Json& json, const Path& file, const std::string& key, double min, double max, bool whole);
size_t readChoice(const Json& json, const Path& file, const std::string& key, std::span<const char* const> names);
FileError wrongSetting(const Json& json, const Path& file, const std::string& key, const std::string& expected);
void refuseUnknownKeys(const Json& json, const Path& file, const std::string& prefix,
                       const std::set<std::string>& known);

} // namespace detail

/// Overwrites the fields that `json` has. An unknown key, a wrong type or a number out of range is a FileError.
template <typename Settings>
void readSettings(const Json& json, const Path& file, Settings& settings, const std::string& prefix = "")
{
    if (!json.is_object()) {
        throw detail::wrongSetting(json, file, prefix.empty() ? "the file" : prefix + "*", "a {...} object");
    }
    std::set<std::string> known;
    settings.fields([&]<typename T>(const char* key, T& value, auto... range) {
        known.insert(key);
        if (!json.contains(key)) {
            return;
        }
        const Json& given = json[key];
        if constexpr (std::is_aggregate_v<T>) {
            readSettings(given, file, value, prefix + key + ".");
        } else if constexpr (std::is_enum_v<T>) {
            value = static_cast<T>(detail::readChoice(given, file, prefix + key, range...));
        } else if constexpr (sizeof...(range) == 2) {
            value = static_cast<T>(detail::readNumber(given, file, prefix + key, range..., std::is_integral_v<T>));
        } else if (given.type() == Json(value).type()) {
            value = blamingFile(file, "setting " + prefix + key, [&] { return given.get<T>(); });
        } else {
            throw detail::wrongSetting(given, file, prefix + key, std::string("a ") + Json(value).type_name());
        }
    });
    detail::refuseUnknownKeys(json, file, prefix, known);
}

} // namespace cnm::inline base
