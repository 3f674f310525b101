#pragma once

#include "search/search.h"

namespace cnm::inline search {

/// A rule lowers a score by this much in place of removing the word, so that some caption always comes out.
inline constexpr float rulePenalty = 1e4F;
inline constexpr float banPenalty = 10 * rulePenalty;

/// What the search thinks of each next word, beside the model's probability.
class SearchRules {
public:
    SearchRules(const Vocabulary& vocabulary, const std::vector<SearchRequest>& requests, const SearchOptions& options);

    /// [requests, most required words], padded with the boundary, which every caption has. Undefined for none.
    [[nodiscard]] const Tensor& required() const { return m_required; }

    /// `scores` is [requests, rows, words], and `captions` [requests, rows, 1 + length] from the opening boundary on.
    /// `isLastWord` is [requests, 1, 1], or undefined if it is none's.
    [[nodiscard]] Tensor judged(const Tensor& scores, const Tensor& captions, const Tensor& isLastWord) const;

    /// Leaves only these requests.
    void keep(const Tensor& requests);

private:
    void penaliseRepeats(const Tensor& scores, const Tensor& words) const;

    const SearchOptions& m_options;
    int64_t m_vocabularySize;
    Tensor m_dangles; ///< [words]: 1 where a caption may not end on the word.
    Tensor m_biases;  ///< [requests, 1, words]: the bonuses and the bans.
    Tensor m_required;
    Tensor m_wrongArticles; ///< For each required word: the one of "a" and "an" that may not come before it, or -1.
};

} // namespace cnm::inline search
