#pragma once

#include "vision/naming/lexicon.h"

#include <span>

namespace cnm::inline vision {

/// Under it, a name of the user's does not count for a box.
inline constexpr float leastOwnShare = 0.5F;

/// How well each name of a lexicon fits one region.
class NameMatches {
public:
    /// A region that is hidden, or whose features are not known.
    NameMatches() = default;
    /// For one row of what Lexicon::logShares() gave. The lexicon must outlive this.
    NameMatches(const Lexicon& lexicon, const Tensor& logShares, int64_t row);

    [[nodiscard]] bool exists() const { return m_lexicon != nullptr; }
    [[nodiscard]] int64_t best() const { return m_best; }
    [[nodiscard]] float shareOf(int64_t name) const { return exists() ? std::exp(m_logShares[name]) : 0; }

    /// Best first. A user's name is among them only as the very best, or it would be copied for what it resembles.
    [[nodiscard]] std::vector<int64_t> bestFew(size_t count) const;

    /// By how much, as a logarithm, this name fits better than any class of the detector's, which COCO's words cover.
    [[nodiscard]] float noveltyOf(int64_t name) const;

    /// Whether the best name is sure, and fits far better than this class: the shark that was detected as a plane.
    [[nodiscard]] bool disputes(int64_t objectClass) const;

    /// The name that fits here much better than it fits `whole`, since every region's vector tells of the whole photo
    /// too.
    [[nodiscard]] int64_t bestAgainst(const NameMatches& whole) const;

private:
    const Lexicon* m_lexicon = nullptr;
    Tensor m_allRows; ///< Keeps the next alive.
    std::span<const float> m_logShares;
    int64_t m_best = 0;
};

} // namespace cnm::inline vision
