#pragma once

#include <algorithm>
#include <optional>
#include <vector>

namespace cnm::inline stats {

/// The chance that a hit has a higher score than a miss, with a tie as half. Nothing unless there are both.
inline std::optional<double> areaUnderCurve(const std::vector<float>& hits, const std::vector<float>& misses)
{
    if (hits.empty() || misses.empty()) {
        return std::nullopt;
    }
    std::vector<float> sorted = misses;
    std::ranges::sort(sorted);
    double wins = 0;
    for (const float hit : hits) {
        const auto [first, end] = std::ranges::equal_range(sorted, hit);
        wins += static_cast<double>(first - sorted.begin()) + (static_cast<double>(end - first) / 2);
    }
    return wins / static_cast<double>(hits.size() * misses.size());
}

} // namespace cnm::inline stats
