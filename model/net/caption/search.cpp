#include "net/caption/search.h"

#include "base/error.h"
#include "net/caption/beam.h"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <utility>

namespace cnm {
namespace {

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

WordId draw(std::span<const float> scores, double share)
{
    const float highest = std::ranges::max(scores);
    std::vector<double> cumulative(scores.size());
    std::transform_inclusive_scan(
        scores.begin(), scores.end(), cumulative.begin(), std::plus(),
        [highest](float score) { return std::exp(score - highest); }, 0.0);
    return std::upper_bound(cumulative.begin(), cumulative.end() - 1, share * cumulative.back()) - cumulative.begin();
}

std::vector<WordId> nextWords(std::span<const float> scores, const Allowance& allowance, const SearchOptions& options)
{
    if (allowance.only) {
        return {*allowance.only};
    }
    const WordId first = allowance.mayEnd ? Vocabulary::boundary : Vocabulary::boundary + 1;
    if (options.samplingSeed) {
        return {first + draw(scores.subspan(static_cast<size_t>(first)), allowance.draw)};
    }
    const auto scoreOf = [&](WordId word) { return scores[static_cast<size_t>(word)]; };
    std::vector<WordId> best;
    for (WordId word = first; std::cmp_less(word, scores.size()); ++word) {
        if (best.size() < options.beamWidth || scoreOf(word) > scoreOf(best.back())) {
            best.insert(std::ranges::upper_bound(best, scoreOf(word), std::greater(), scoreOf), word);
            best.resize(std::min(best.size(), options.beamWidth));
        }
    }
    return best;
}

void judge(std::span<float> scores, const std::vector<WordId>& words, const SearchRequest& request, bool isLastWord,
           const Vocabulary& vocabulary, const SearchOptions& options)
{
    if (!options.samplingSeed) {
        applyRules(words, vocabulary, options, scores);
    }
    for (const WordId word : request.banned) {
        scores[static_cast<size_t>(word)] -= banPenalty;
    }
    for (WordId word = 0; isLastWord && word < vocabulary.size(); ++word) {
        scores[static_cast<size_t>(word)] -= dangles(vocabulary.text(word), options) ? rulePenalty : 0;
    }
}

void advance(Beam& beam, size_t length, std::span<const float> logProbabilities, const Vocabulary& vocabulary,
             const SearchOptions& options)
{
    const Allowance allowance = beam.allowanceAt(length);
    const auto size = static_cast<size_t>(vocabulary.size());
    std::vector<BeamNode> extensions;
    std::vector<float> scores;
    for (const auto& [parent, row] : beam.live()) {
        const auto unruled = logProbabilities.subspan(static_cast<size_t>(row) * size, size);
        scores.assign(unruled.begin(), unruled.end());
        if (allowance.isJudged) {
            judge(scores, beam.result().wordsTo(parent), beam.request(), allowance.isLastWord, vocabulary, options);
        }
        for (const WordId word : nextWords(scores, allowance, options)) {
            const double bonus = word == Vocabulary::boundary ? 0 : options.wordBonus;
            extensions.push_back({parent, word, beam.node(parent).score + scores[word] + bonus, unruled[word], row});
        }
    }
    beam.extend(std::move(extensions));
}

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
    std::vector<Beam> beams = beamsOf(requests, options);
    for (size_t length = 0; !options.stop.stop_requested(); ++length) {
        if (auto results = resultsOf(beams)) {
            return std::move(*results);
        }
        std::vector<int64_t> parents;
        std::vector<WordId> previousWords;
        for (Beam& beam : beams) {
            for (Beam::Hypothesis& hypothesis : beam.live()) {
                parents.push_back(std::exchange(hypothesis.row, std::ssize(parents)));
                previousWords.push_back(beam.node(hypothesis.node).word);
            }
        }
        const std::vector<float> logProbabilities = step(parents, previousWords);
        for (Beam& beam : beams) {
            advance(beam, length, logProbabilities, vocabulary, options);
        }
    }
    throw Cancelled();
}

} // namespace cnm
