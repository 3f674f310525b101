#include "search/beam.h"

#include "base/hash.h"
#include "search/search_rules.h"

namespace cnm::inline search {

Beam::Beam(size_t index, const SearchRequest& request, const SearchOptions& options)
    : m_request(request), m_options(options),
      m_lastLength(request.exactLength.value_or(options.maxWords + request.forced.size())),
      m_random(mixBits(options.samplingSeed.value_or(0)) + index)
{
}

WordConstraints Beam::constraintsAt(size_t length)
{
    if (length < m_request.forced.size()) {
        return {.only = m_request.forced[length], .isJudged = false};
    }
    if (length >= m_lastLength) {
        // The rules do not judge a caption that was given.
        return {.only = Vocabulary::boundary, .isJudged = length > m_request.forced.size()};
    }
    return {.isLastWord = length + 1 == m_lastLength,
            .mayEnd = !m_request.exactLength,
            .draw = m_options.samplingSeed ? std::uniform_real_distribution()(m_random) : 0};
}

void Beam::extend(const std::vector<std::optional<BeamNode>>& rows)
{
    m_nodeOfRow.clear();
    std::vector<int> live;
    for (const auto& row : rows) {
        m_nodeOfRow.push_back(static_cast<int>(m_result.tree.size()));
        if (row) {
            m_result.tree.push_back(*row);
            m_result.tree.back().breaksRule = row->score < -rulePenalty / 2;
            (row->word == Vocabulary::boundary ? m_result.endings : live).push_back(m_nodeOfRow.back());
        }
    }
    std::ranges::stable_sort(m_result.endings, std::greater(), [this](int node) { return scoreOf(node); });
    m_isOver = std::ranges::none_of(live, [this](int node) { return canStillWin(node); });
}

bool Beam::canStillWin(int node) const
{
    if (m_result.endings.size() < m_options.wantedEndings) {
        return true;
    }
    const std::vector<WordId> words = m_result.wordsTo(node);
    float bestBonus = 0;
    for (const auto& [word, bonus] : m_request.bonuses) {
        bestBonus = std::max(bestBonus, bonus);
    }
    const bool hasBonus = std::ranges::any_of(words, [this](WordId word) { return m_request.bonuses.contains(word); });
    const auto wordsLeft = static_cast<double>(m_lastLength - words.size());
    return scoreOf(node) + (std::max(0.0, m_options.wordBonus) * wordsLeft) + (hasBonus ? 0 : bestBonus) >
           scoreOf(m_result.endings[m_options.wantedEndings - 1]);
}

} // namespace cnm::inline search
