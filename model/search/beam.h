#pragma once

#include "search/search.h"

#include <random>

namespace cnm::inline search {

/// What a request allows as the next word of captions of one length.
struct WordConstraints {
    std::optional<WordId> only;
    bool isJudged = true;    ///< The rules and the bans apply.
    bool isLastWord = false; ///< So a word that dangles is penalised.
    bool mayEnd = true;
    double draw = 0; ///< From 0 to 1, when sampling.
};

/// The tree of one request, as the host follows it.
class Beam {
public:
    Beam(size_t index, const SearchRequest& request, const SearchOptions& options);

    [[nodiscard]] const SearchResult& result() const { return m_result; }
    [[nodiscard]] bool isOver() const { return m_isOver; }
    [[nodiscard]] int nodeOfRow(int64_t row) const { return m_nodeOfRow.at(row); }

    /// Ask once for each length in turn, since it draws random numbers.
    WordConstraints constraintsAt(size_t length);

    /// Takes the word that each row now ends on, if it has one.
    void extend(const std::vector<std::optional<BeamNode>>& rows);

private:
    [[nodiscard]] double scoreOf(int node) const { return m_result.tree[static_cast<size_t>(node)].score; }
    [[nodiscard]] bool canStillWin(int node) const;

    const SearchRequest& m_request;
    const SearchOptions& m_options;
    size_t m_lastLength;
    std::mt19937_64 m_random;
    std::vector<int> m_nodeOfRow{0};
    SearchResult m_result{{BeamNode{}}, {}};
    bool m_isOver = false;
};

} // namespace cnm::inline search
