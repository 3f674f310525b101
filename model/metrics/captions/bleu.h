#pragma once

#include "text/tokeniser.h"

#include <array>

namespace cnm::inline metrics {

/// BLEU-1 to 4 as coco-caption computes them. Counts are summed over the images first, so it is no mean of scores.
class Bleu {
public:
    static constexpr size_t maxOrder = 4;

    /// There must be at least one reference.
    void add(const Words& candidate, const std::vector<Words>& references);
    void add(const Bleu& other);
    [[nodiscard]] std::array<double, maxOrder> scores() const;

private:
    std::array<double, maxOrder> m_matched{};
    std::array<double, maxOrder> m_written{};
    double m_referenceLength = 0;
};

} // namespace cnm::inline metrics
