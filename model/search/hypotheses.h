#pragma once

#include "search/beam.h"
#include "search/search_rules.h"

#include <limits>

namespace cnm::inline search {

/// The score of a row that has ended, or has not begun.
inline constexpr double impossible = -std::numeric_limits<double>::infinity();

/// The live captions of all open requests, on the device. With required words, a request has a beam for each number of
/// them that a caption has so far, or the captions that put them off would crowd out the rest (Hokamp and Liu 2017).
class Hypotheses {
public:
    Hypotheses(const Vocabulary& vocabulary, const std::vector<SearchRequest>& requests, const SearchOptions& options);

    [[nodiscard]] const std::vector<size_t>& openRequests() const { return m_open; }
    [[nodiscard]] int64_t rowsPerRequest() const { return m_scores.size(1); }

    /// Takes an allowance for each open request. Returns [open requests, rows, 4]: each new row's parent among its
    /// request's rows, its word, its score and the word's log-probability.
    Tensor advance(const StepFunction& step, const std::vector<WordConstraints>& allConstraints);

    /// Drops the rows of the other requests. `places` count among the open ones.
    void keep(const std::vector<int64_t>& places);

private:
    /// [requests, rows, a few]: the words that each row may go on with, and what they add to its score.
    [[nodiscard]] std::pair<Tensor, Tensor> offers(const Tensor& unruled,
                                                   const std::vector<WordConstraints>& allConstraints) const;
    /// [requests, beams, rows x offers]: the totals, each only in the beam where it belongs.
    [[nodiscard]] Tensor byBeam(const Tensor& totals, const Tensor& offered) const;

    const SearchOptions& m_options;
    SearchRules m_rules;
    std::vector<size_t> m_open;
    Tensor m_parents;  ///< [requests, rows], like the scores.
    Tensor m_captions; ///< [requests, rows, 1 + length], from the opening boundary on.
    Tensor m_scores;
};

} // namespace cnm::inline search
