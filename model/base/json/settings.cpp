#include "base/json/settings.h"

#include <cmath>
#include <sstream>

namespace cnm::inline base::detail {

FileError wrongSetting(const Json& json, const Path& file, const std::string& key, const std::string& expected)
{
    return {file, key + " must be " + expected + ", not " + toText(json).substr(0, 40)};
}

double readNumber(const Json& json, const Path& file, const std::string& key, double min, double max, bool whole)
{
    const double value = json.is_number() ? json.get<double>() : NAN;
    if (std::isnan(value) || value < min || value > max || (whole && value != std::floor(value))) {
        std::ostringstream expected;
        expected.precision(10);
        expected << (whole ? "a whole number" : "a number") << " from " << min << " to " << max;
        throw wrongSetting(json, file, key, expected.str());
    }
    return value;
}

size_t readChoice(const Json& json, const Path& file, const std::string& key, std::span<const char* const> names)
{
    const auto found = std::ranges::find_if(names, [&](const char* name) { return json == name; });
    if (found == names.end()) {
        throw wrongSetting(json, file, key, "one of " + toText(std::vector<std::string>(names.begin(), names.end())));
    }
    return static_cast<size_t>(found - names.begin());
}

void refuseUnknownKeys(const Json& json, const Path& file, const std::string& prefix,
                       const std::set<std::string>& known)
{
    for (const auto& item : json.items()) {
        if (!known.contains(item.key())) {
            throw FileError(file, "there is no setting named " + prefix + item.key() + ", only " + toText(known));
        }
    }
}

} // namespace cnm::inline base::detail
