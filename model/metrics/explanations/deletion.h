#pragma once

#include "base/json/json_fwd.h"

#include <array>

namespace cnm::inline metrics {

inline constexpr size_t deletionSteps = 4;

/// One word's probability as regions are hidden in some order.
struct Deletion {
    std::array<float, deletionSteps> without{}; ///< Without the first region, the first two, and so on.
    float withFirstAlone = 0;
};

struct WordDeletions {
    float probability = 0;
    Deletion byAttention; ///< Brightest first.
    Deletion atRandom;
};

/// Means over words, after DeYoung et al. (2020). All are in probability.
class DeletionScores {
public:
    struct Order {
        std::array<double, deletionSteps + 1> curve{}; ///< From no region hidden on.
        double comprehensiveness = 0;                  ///< The mean drop along the curve. More is better.
        double sufficiency = 0;                        ///< The drop with only the first region left. Less is better.
    };

    void add(const WordDeletions& word) { m_words.push_back(word); }

    [[nodiscard]] size_t words() const { return m_words.size(); }
    [[nodiscard]] Order byAttention() const { return meansOf(&WordDeletions::byAttention); }
    [[nodiscard]] Order atRandom() const { return meansOf(&WordDeletions::atRandom); }
    [[nodiscard]] Json toJson() const;

private:
    [[nodiscard]] Order meansOf(Deletion WordDeletions::* order) const;

    std::vector<WordDeletions> m_words;
};

} // namespace cnm::inline metrics
