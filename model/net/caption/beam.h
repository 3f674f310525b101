#pragma once

#include "net/caption/search.h"

#include <random>

namespace cnm {

/// A rule lowers a score by this much in place of removing the word, so that some caption always comes out.
inline constexpr float rulePenalty = 1e4F;
inline constexpr float banPenalty = 10 * rulePenalty;

/// Whether a caption may not end on this word.
bool dangles(const std::string& word, const SearchOptions& options);

/// What a request allows as the next word of captions of one length.
struct Allowance {
    std::optional<WordId> only;
    bool isJudged = true;    ///< The rules and the bans apply.
    bool isLastWord = false; ///< So a word that dangles is penalised.
    bool mayEnd = true;
    double draw = 0; ///< From 0 to 1, when sampling.
};

/// The tree of one request, whichever device scores its words.
class Beam {
public:
    struct Hypothesis {
        int node = 0;
        int64_t row = 0; ///< Its parent's row in the step before, then its own once the step is laid out.
    };

    Beam(size_t index, const SearchRequest& request, const SearchOptions& options);

    [[nodiscard]] const SearchRequest& request() const { return m_request; }
    [[nodiscard]] const SearchResult& result() const { return m_result; }
    [[nodiscard]] const BeamNode& node(int index) const { return m_result.tree[static_cast<size_t>(index)]; }

    /// Best first. The search is over when there are none.
    [[nodiscard]] std::vector<Hypothesis>& live() { return m_live; }

    /// Ask once for each length in turn, since it draws random numbers.
    Allowance allowanceAt(size_t length);

    /// Takes the best of these words, all of one position.
    void extend(std::vector<BeamNode> extensions);

private:
    [[nodiscard]] bool canStillWin(int index) const;

    const SearchRequest& m_request;
    const SearchOptions& m_options;
    size_t m_lastLength;
    std::mt19937_64 m_random;
    std::vector<Hypothesis> m_live;
    SearchResult m_result{{BeamNode{}}, {}};
};

std::vector<Beam> beamsOf(const std::vector<SearchRequest>& requests, const SearchOptions& options);

/// Nothing while a beam is live.
std::optional<std::vector<SearchResult>> resultsOf(std::vector<Beam>& beams);

} // namespace cnm
