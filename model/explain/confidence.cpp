#include "explain/confidence.h"

#include "base/json/json.h"
#include "base/resources.h"
#include "text/english.h"
#include "text/object_classes.h"

#include <numeric>

namespace cnm::inline explain {
namespace {

constexpr float leastProbability = 1e-4F;

double logProbabilityOf(const Word& word)
{
    // An unknown word's own probability is that of thousands together.
    return std::log(word.unknown ? leastProbability : std::max(word.probability, leastProbability));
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

/// How much each region is the thing that has this colour. The noun says that better than the attention does, which
/// had to guess what the colour would be of.
RegionWeights bearersOfColour(const Trace& trace, size_t place)
{
    constexpr float sharpness = 1.5F;
    RegionWeights weights = trace.words[place].layers.back().attentionOf(Module::Attribute).weights;
    for (bool hasNoun = false; const Word& word : std::span(trace.words).subspan(place + 1)) {
        if (word.isNoun() && word.account && !word.account->matches.empty()) {
            hasNoun = true;
            std::ranges::transform(word.account->matches, weights.begin(),
                                   [](float match) { return std::exp(sharpness * match); });
        } else if (hasNoun || !(word.tag.starts_with("JJ") || word.text == "and")) {
            break;
        }
    }
    return weights;
}

Evidence evidenceOfColour(const Trace& trace, size_t place, const Account& account)
{
    const Word& word = trace.words[place];
    const RegionWeights bearers = bearersOfColour(trace, place);
    const std::vector<float>& matches = account.matches;
    const double ofBearer = std::inner_product(bearers.begin(), bearers.end(), matches.begin(), 0.0) /
                            std::accumulate(bearers.begin(), bearers.end(), 1e-9);
    const double mean = std::reduce(matches.begin(), matches.end()) / static_cast<double>(matches.size());
    const double amongAdjectives =
        logProbabilityOf(word) - std::log(word.layers.back().modules.at(Module::Attribute) + 1e-3);
    return {"colour", {1, ofBearer, mean, account.score() - account.habit, amongAdjectives}};
}

float predicted(const Evidence& evidence)
{
    static const Json shipped = readJsonFile(resourceFolder() / "names" / "confidence.json");
    const auto weights = shipped.at(evidence.regression).get<std::vector<double>>();
    return static_cast<float>(
        1 / (1 + std::exp(-std::inner_product(weights.begin(), weights.end(), evidence.inputs.begin(), 0.0))));
}

} // namespace

std::optional<Evidence> evidenceOfWord(const Trace& trace, size_t place)
{
    const Word& word = trace.words[place];
    const bool isThing = word.isNoun() && !isFramingNoun(word.text);
    if (!word.account) {
        if (!isThing && !isDetail(word.text)) {
            return std::nullopt;
        }
        const std::string_view label = objectClassName(classesNamedBy(trace.wordTexts())[place]);
        const bool isDetected = !label.empty() && std::ranges::count(trace.regions, label, &Region::label) > 0;
        return Evidence{"word_without_account",
                        {1, logProbabilityOf(word), isDetail(word.text) ? 1.0 : 0, isDetected ? 1.0 : 0}};
    }
    const Account& account = *word.account;
    if (account.matches.empty()) {
        return std::nullopt;
    }
    if (!colourOf(word.text).empty() && !(word.copied && word.isNoun())) {
        return evidenceOfColour(trace, place, account);
    }
    // The word's probability is left out, since habit makes an invented word probable too.
    return isThing ? std::optional(
                         Evidence{"noun", {1, std::ranges::max(account.matches), account.score() - account.habit}})
                   : std::nullopt;
}

Evidence evidenceOfCaption(const Trace& trace)
{
    if (trace.words.empty() || !trace.words.front().account) {
        return {"caption_without_accounts", {1, meanLogProbability(trace)}};
    }
    double ofAllWords = 0;
    double ofSentence = 0;
    for (const Word& word : trace.words) {
        ofAllWords += std::log(std::max(word.confidence.value_or(1), leastProbability));
        // A name that the training captions lacked is improbable however right it is.
        ofSentence += word.copied ? 0 : logProbabilityOf(word);
    }
    return {"caption", {1, ofSentence, ofAllWords}};
}

void addConfidence(Trace& trace)
{
    for (size_t place = 0; Word& word : trace.words) {
        if (const auto evidence = evidenceOfWord(trace, place++)) {
            word.confidence = predicted(*evidence);
            word.assumed = word.account && word.confidence < 0.5F;
        }
    }
    trace.confidence = predicted(evidenceOfCaption(trace));
}

} // namespace cnm::inline explain
