#include "explain/confidence.h"

#include "base/json/json.h"
#include "base/resources.h"
#include "text/english.h"
#include "text/object_classes.h"
#include "vision/naming/noun_match.h"

#include <numeric>

namespace cnm::inline explain {
namespace {

double logProbabilityOf(const Word& word)
{
    constexpr float least = 1e-4F; // For an unknown word too, whose own is that of thousands together.
    return std::log(word.unknown ? least : std::max(word.probability, least));
}

/// Given words say nothing of the model's doubt, unless there are no others.
double meanLogProbability(const Trace& trace)
{
    const bool areAllGiven = std::ranges::all_of(trace.words, &Word::forced);
    double sum = 0;
    int count = 0;
    for (const Word& word : trace.words) {
        if (areAllGiven || !word.forced) {
            sum += logProbabilityOf(word);
            ++count;
        }
    }
    return sum / std::max(count, 1);
}

float predicted(const char* regression, const Evidence& evidence)
{
    static const Json shipped = readJsonFile(resourceFolder() / "names" / "confidence.json");
    const auto weights = shipped.at(regression).get<std::vector<double>>();
    return static_cast<float>(
        1 / (1 + std::exp(-std::inner_product(evidence.begin(), evidence.end(), weights.begin(), 0.0))));
}

} // namespace

CaptionEvidence evidenceOf(const Trace& trace, std::span<const NameMatches> regions, const Lexicon* lexicon)
{
    const Words entries = trace.wordTexts();
    const std::vector<int64_t> classes = classesNamedBy(entries);
    std::vector<size_t> places;
    Words nouns;
    for (size_t place = 0; const Word& word : trace.words) {
        if ((word.isNoun() && !isFramingNoun(word.text)) || isDetail(word.text)) {
            places.push_back(place);
            nouns.push_back(word.isNoun() && !isDetail(word.text) ? word.text : "");
        }
        ++place;
    }
    const auto matches =
        regions.empty() ? std::vector<std::vector<float>>(nouns.size()) : matchesOfNouns(nouns, regions, *lexicon);
    CaptionEvidence evidence{{1, meanLogProbability(trace)}};
    float bestOfWhole = 0;
    for (size_t index = 0; const size_t place : places) {
        const std::vector<float>& match = matches[index++];
        const bool isDetected = classes[place] > 0 &&
                                std::ranges::count(trace.regions, objectClassName(classes[place]), &Region::label) > 0;
        evidence.words[place] = {1,
                                 logProbabilityOf(trace.words[place]),
                                 isDetail(entries[place]) ? 1.0 : 0,
                                 isDetected ? 1.0 : 0,
                                 match.empty() ? 0 : 1.0,
                                 match.empty() ? 0 : std::ranges::max(match)};
        // With the whole picture hidden, the best of the rest stands in.
        bestOfWhole = match.empty()
                          ? bestOfWhole
                          : std::max(bestOfWhole, regions.front().exists() ? match.front() : std::ranges::max(match));
    }
    if (!regions.empty()) {
        evidence.caption.push_back(bestOfWhole);
    }
    return evidence;
}

void addConfidence(const CaptionEvidence& evidence, Trace& trace)
{
    trace.confidence = predicted(evidence.caption.size() > 2 ? "caption" : "caption_without_names", evidence.caption);
    for (const auto& [place, ofWord] : evidence.words) {
        trace.words[place].confidence = predicted("word", ofWord);
    }
}

} // namespace cnm::inline explain
