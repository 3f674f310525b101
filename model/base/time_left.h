#pragma once

#include <chrono>
#include <string>

namespace cnm::inline base {

/// Such as "40 s left" or "1 h 20 min left".
inline std::string timeLeft(std::chrono::duration<double> duration)
{
    const auto seconds = std::chrono::ceil<std::chrono::seconds>(duration).count();
    if (seconds < 100) {
        return std::to_string(seconds) + " s left";
    }
    const auto minutes = (seconds + 30) / 60;
    return (minutes >= 60 ? std::to_string(minutes / 60) + " h " : "") + std::to_string(minutes % 60) + " min left";
}

} // namespace cnm::inline base
