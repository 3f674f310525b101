#include "net/caption/search.h"

#include "base/error.h"
#include "base/hash.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <iterator>
#include <numeric>
#include <random>
#include <utility>

namespace cnm {
namespace {

/// A rule lowers a score by this much in place of removing the word, so that some caption always comes out.
constexpr float rulePenalty = 1e4F;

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

/// Penalises a word that doubles the last or repeats three in a row, and an ending that dangles or repeats two.
void applyRules(const std::vector<WordId>& words, const Vocabulary& vocabulary, const SearchOptions& options,
                std::span<float> scores)
{
    const auto penalise = [&](WordId word) { scores[static_cast<size_t>(word)] -= rulePenalty; };
    penalise(Vocabulary::unknown);
    if (words.empty() || dangles(vocabulary.text(words.back()), options)) {
        penalise(Vocabulary::boundary);
    }
    const size_t count = words.size();
    if (count > 0) {
        penalise(words.back());
        if (options.strictEndings && std::ranges::count(words, words.back()) > 1) {
            penalise(Vocabulary::boundary);
        }
    }
    for (size_t third = 2; third < count; ++third) {
        if (words[third - 2] == words[count - 2] && words[third - 1] == words[count - 1]) {
            penalise(words[third]);
            penalise(Vocabulary::boundary);
        }
    }
}

struct Hypothesis {
    int node = 0;
    int64_t row = 0; ///< Its parent's row in the step before, then its own once the step is laid out.
};

/// The search for one request.
class Beam {
public:
    Beam(size_t index, const SearchRequest& request, const Vocabulary& vocabulary, const SearchOptions& options)
        : m_request(request), m_vocabulary(vocabulary), m_options(options),
          m_width(options.samplingSeed ? 1 : options.beamWidth),
          m_lastLength(request.exactLength.value_or(options.maxWords + request.forced.size())),
          m_random(scatter(options.samplingSeed.value_or(0)) + index), m_live{{0, static_cast<int64_t>(index)}}
    {
    }

    void addRows(std::vector<int64_t>& parents, std::vector<WordId>& previousWords)
    {
        for (Hypothesis& hypothesis : m_live) {
            parents.push_back(hypothesis.row);
            previousWords.push_back(node(hypothesis.node).word);
            hypothesis.row = std::ssize(parents) - 1;
        }
    }

    void advance(std::span<float> logProbabilities)
    {
        std::vector<std::pair<BeamNode, int64_t>> extensions;
        const auto size = static_cast<size_t>(m_vocabulary.size());
        for (const Hypothesis& hypothesis : m_live) {
            const auto scores = logProbabilities.subspan(static_cast<size_t>(hypothesis.row) * size, size);
            m_unruled.assign(scores.begin(), scores.end());
            for (const WordId word : nextWords(m_result.wordsTo(hypothesis.node), scores)) {
                const double bonus = word == Vocabulary::boundary ? 0 : m_options.wordBonus;
                const double score = node(hypothesis.node).score + scores[static_cast<size_t>(word)] + bonus;
                extensions.emplace_back(
                    BeamNode{hypothesis.node, word, score, m_unruled[word], score < -rulePenalty / 2}, hypothesis.row);
            }
        }
        std::ranges::stable_sort(extensions, std::greater(),
                                 [](const auto& extension) { return extension.first.score; });
        extensions.resize(std::min(extensions.size(), m_width));
        m_live.clear();
        for (const auto& [extension, row] : extensions) {
            const auto index = static_cast<int>(m_result.tree.size());
            m_result.tree.push_back(extension);
            if (extension.word == Vocabulary::boundary) {
                m_result.endings.push_back(index);
            } else {
                m_live.push_back({index, row});
            }
        }
        std::ranges::stable_sort(m_result.endings, std::greater(), [this](int index) { return node(index).score; });
        if (!m_live.empty() && m_result.endings.size() >= m_options.wantedEndings &&
            !canStillWin(m_live.front().node)) {
            m_live.clear();
        }
    }

    [[nodiscard]] const SearchResult& result() const { return m_result; }

private:
    [[nodiscard]] const BeamNode& node(int index) const { return m_result.tree[static_cast<size_t>(index)]; }

    [[nodiscard]] bool canStillWin(int index) const
    {
        const auto wordsLeft = static_cast<double>(m_lastLength - m_result.wordsTo(index).size());
        return node(index).score + (std::max(0.0, m_options.wordBonus) * wordsLeft) >
               node(m_result.endings[m_options.wantedEndings - 1]).score;
    }

    std::vector<WordId> nextWords(const std::vector<WordId>& words, std::span<float> scores)
    {
        if (words.size() < m_request.forced.size()) {
            return {m_request.forced[words.size()]};
        }
        if (words.size() == m_lastLength && words.size() == m_request.forced.size()) {
            return {Vocabulary::boundary}; // The rules do not judge a caption that was given.
        }
        if (!m_options.samplingSeed) {
            applyRules(words, m_vocabulary, m_options, scores);
        }
        for (const WordId word : m_request.banned) {
            scores[static_cast<size_t>(word)] -= 10 * rulePenalty;
        }
        if (words.size() == m_lastLength) {
            return {Vocabulary::boundary};
        }
        if (words.size() + 1 == m_lastLength) {
            for (WordId word = 0; word < m_vocabulary.size(); ++word) {
                scores[static_cast<size_t>(word)] -= dangles(m_vocabulary.text(word), m_options) ? rulePenalty : 0;
            }
        }
        const WordId first = m_request.exactLength ? Vocabulary::boundary + 1 : Vocabulary::boundary;
        if (m_options.samplingSeed) {
            return {first + draw(scores.subspan(static_cast<size_t>(first)))};
        }
        const auto scoreOf = [&](WordId word) { return scores[static_cast<size_t>(word)]; };
        std::vector<WordId> best;
        for (WordId word = first; std::cmp_less(word, scores.size()); ++word) {
            if (best.size() < m_width || scoreOf(word) > scoreOf(best.back())) {
                best.insert(std::ranges::upper_bound(best, scoreOf(word), std::greater(), scoreOf), word);
                best.resize(std::min(best.size(), m_width));
            }
        }
        return best;
    }

    WordId draw(std::span<const float> scores)
    {
        const float highest = std::ranges::max(scores);
        std::vector<double> cumulative(scores.size());
        std::transform_inclusive_scan(
            scores.begin(), scores.end(), cumulative.begin(), std::plus(),
            [highest](float score) { return std::exp(score - highest); }, 0.0);
        const double point = std::uniform_real_distribution(0.0, cumulative.back())(m_random);
        return std::upper_bound(cumulative.begin(), cumulative.end() - 1, point) - cumulative.begin();
    }

    const SearchRequest& m_request;
    const Vocabulary& m_vocabulary;
    const SearchOptions& m_options;
    size_t m_width;
    size_t m_lastLength;
    std::mt19937_64 m_random;
    std::vector<Hypothesis> m_live;
    std::vector<float> m_unruled;
    SearchResult m_result{{BeamNode{}}, {}};
};

} // namespace

std::vector<WordId> SearchResult::wordsTo(int node) const
{
    std::vector<WordId> words;
    for (; node > 0; node = tree[static_cast<size_t>(node)].parent) {
        if (const WordId word = tree[static_cast<size_t>(node)].word; word != Vocabulary::boundary) {
            words.insert(words.begin(), word);
        }
    }
    return words;
}

std::vector<SearchResult> search(const StepFunction& step, const Vocabulary& vocabulary,
                                 const std::vector<SearchRequest>& requests, const SearchOptions& options)
{
    std::vector<Beam> beams;
    beams.reserve(requests.size());
    for (const SearchRequest& request : requests) {
        beams.emplace_back(beams.size(), request, vocabulary, options);
    }
    while (!options.stop.stop_requested()) {
        std::vector<int64_t> parents;
        std::vector<WordId> previousWords;
        for (Beam& beam : beams) {
            beam.addRows(parents, previousWords);
        }
        if (parents.empty()) {
            std::vector<SearchResult> results;
            std::ranges::transform(beams, std::back_inserter(results), &Beam::result);
            return results;
        }
        std::vector<float> logProbabilities = step(parents, previousWords);
        for (Beam& beam : beams) {
            beam.advance(logProbabilities);
        }
    }
    throw Cancelled();
}

} // namespace cnm
