#include "net/caption/beam.h"

#include "base/hash.h"

#include <algorithm>
#include <array>
#include <iterator>

namespace cnm {

bool dangles(const std::string& word, const SearchOptions& options)
{
    if (word == "it" || word == "them") {
        return options.strictEndings;
    }
    constexpr std::array words{"a",     "an",  "the",  "in",    "for",  "at",   "of",  "with", "before",
                               "after", "on",  "upon", "near",  "to",   "is",   "are", "am",   "and",
                               "or",    "its", "his",  "their", "from", "into", "that"};
    return std::ranges::find(words, word) != words.end();
}

Beam::Beam(size_t index, const SearchRequest& request, const SearchOptions& options)
    : m_request(request), m_options(options),
      m_lastLength(request.exactLength.value_or(options.maxWords + request.forced.size())),
      m_random(scatter(options.samplingSeed.value_or(0)) + index), m_live{{0, static_cast<int64_t>(index)}}
{
}

Allowance Beam::allowanceAt(size_t length)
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

void Beam::extend(std::vector<BeamNode> extensions)
{
    std::ranges::stable_sort(extensions, std::greater(), &BeamNode::score);
    extensions.resize(std::min(extensions.size(), m_options.width()));
    m_live.clear();
    for (BeamNode& extension : extensions) {
        const auto index = static_cast<int>(m_result.tree.size());
        extension.breaksRule = extension.score < -rulePenalty / 2;
        m_result.tree.push_back(extension);
        if (extension.word == Vocabulary::boundary) {
            m_result.endings.push_back(index);
        } else {
            m_live.push_back({index, extension.row});
        }
    }
    std::ranges::stable_sort(m_result.endings, std::greater(), [this](int index) { return node(index).score; });
    if (!m_live.empty() && m_result.endings.size() >= m_options.wantedEndings && !canStillWin(m_live.front().node)) {
        m_live.clear();
    }
}

bool Beam::canStillWin(int index) const
{
    const auto wordsLeft = static_cast<double>(m_lastLength - m_result.wordsTo(index).size());
    return node(index).score + (std::max(0.0, m_options.wordBonus) * wordsLeft) >
           node(m_result.endings[m_options.wantedEndings - 1]).score;
}

std::vector<Beam> beamsOf(const std::vector<SearchRequest>& requests, const SearchOptions& options)
{
    std::vector<Beam> beams;
    beams.reserve(requests.size());
    for (const SearchRequest& request : requests) {
        beams.emplace_back(beams.size(), request, options);
    }
    return beams;
}

std::optional<std::vector<SearchResult>> resultsOf(std::vector<Beam>& beams)
{
    if (!std::ranges::all_of(beams, [](Beam& beam) { return beam.live().empty(); })) {
        return std::nullopt;
    }
    std::vector<SearchResult> results;
    std::ranges::transform(beams, std::back_inserter(results), &Beam::result);
    return results;
}

} // namespace cnm
