#include "base/limits.h"

namespace cnm::inline base::limits {

std::string Limit::text() const
{
    if (std::string_view(unit) == "bytes" && most >= mebibyte) {
        return most >= gibibyte ? std::to_string(most / gibibyte) + " GiB" : std::to_string(most / mebibyte) + " MiB";
    }
    std::string digits = std::to_string(most);
    for (auto place = std::ssize(digits) - 3; place > 0; place -= 3) {
        digits.insert(place, ",");
    }
    return digits + " " + unit;
}

} // namespace cnm::inline base::limits
