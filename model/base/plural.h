#pragma once

#include <string>

namespace cnm::inline base {

/// "1 photo" or "2 photos".
inline std::string counted(auto count, const std::string& thing)
{
    return std::to_string(count) + " " + thing + (count == 1 ? "" : "s");
}

} // namespace cnm::inline base
