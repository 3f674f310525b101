#pragma once

#include <optional>

namespace cnm::inline metrics {

struct Tally {
    int hits = 0;
    int total = 0;

    void add(bool hit)
    {
        hits += hit ? 1 : 0;
        ++total;
    }
    [[nodiscard]] std::optional<double> rate() const
    {
        return total == 0 ? std::nullopt : std::optional(static_cast<double>(hits) / total);
    }
};

} // namespace cnm::inline metrics
