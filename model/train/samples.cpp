#include "train/samples.h"

#include "base/hash.h"
#include "text/english.h"
#include "train/chance.h"

namespace cnm {
namespace {

constexpr double pointedShare = 0.25;
constexpr double anyBoxShare = 0.4;
/// Of the captions that would end with the object's name. They are the commonest, and would teach to say no more.
constexpr double bareShare = 0.3;

/// Weighted sampling without replacement (Efraimidis and Spirakis 2006).
std::vector<const TrainingCaption*> chooseCaptions(const TrainingImage& image, const DataSettings& settings,
                                                   Chance& chance)
{
    const double share = image.hasFeatures ? settings.captionShare : settings.captionShareWithoutFeatures;
    const auto count = static_cast<size_t>((share * static_cast<double>(image.captions.size())) + chance.uniform());
    std::multimap<double, const TrainingCaption*> byKey;
    for (const TrainingCaption& caption : image.captions) {
        byKey.emplace(-std::log1p(-chance.uniform()) / std::pow(caption.consensus + 0.1, settings.consensusPower),
                      &caption);
    }
    std::vector<const TrainingCaption*> drawn;
    for (auto next = byKey.begin(); next != byKey.end() && drawn.size() < count; ++next) {
        drawn.push_back(next->second);
    }
    return drawn;
}

/// The phrases such as "a brown dog" that name an object class.
std::vector<Focus> phrasesOf(const std::vector<Token>& tokens, const Vocabulary& spellings)
{
    std::vector<Focus> phrases;
    for (size_t first = 0; first < tokens.size(); ++first) {
        if (!isArticle(spellings.text(tokens[first].word))) {
            continue;
        }
        size_t end = first + 1;
        while (end < tokens.size() &&
               (tokens[end].module == Module::Attribute || tokens[end].module == Module::Object)) {
            ++end;
        }
        if (const Token& last = tokens[end - 1]; last.module == Module::Object && last.thing != 0) {
            phrases.push_back({first, end - 1});
        }
    }
    return phrases;
}

std::optional<Sample> focusedSample(const TrainingImage& image, const TrainingSet& set, bool describes, Chance& chance)
{
    const TrainingCaption& caption = image.captions[chance.number() % image.captions.size()];
    const bool isPointed = !describes || chance.happens(pointedShare);
    if (chance.happens(anyBoxShare)) {
        return Sample{&image, {&caption}, Focus{.isPointed = isPointed, .isOnAnyBox = true}};
    }
    const std::vector<Focus> phrases = phrasesOf(caption.tokens, set.spellings);
    if (phrases.empty()) {
        return std::nullopt;
    }
    // The later of two draws, since a caption's first object is the one that the model would begin with anyway.
    const size_t one = chance.number() % phrases.size();
    Focus focus = phrases[std::max<size_t>(one, chance.number() % phrases.size())];
    if (focus.noun + 2 >= caption.tokens.size() && !chance.happens(bareShare)) {
        return std::nullopt;
    }
    focus.isPointed = isPointed;
    return Sample{&image, {&caption}, focus};
}

} // namespace

std::vector<Sample> planEpoch(const TrainingSet& set, const Recipe& recipe, int epoch)
{
    Chance chance(scatter(recipe.training.seed) + epoch);
    std::vector<Sample> samples;
    const auto add = [&](Sample sample) {
        samples.push_back(std::move(sample));
        std::swap(samples.back(), samples[chance.number() % samples.size()]);
    };
    for (const TrainingImage& image : set.images) {
        auto captions = chooseCaptions(image, recipe.data, chance);
        if (captions.empty()) {
            continue;
        }
        add({&image, std::move(captions)});
        if (recipe.data.describeShare > 0 && chance.happens(recipe.data.describeShare)) {
            if (auto sample = focusedSample(image, set, recipe.model.architecture.describes, chance)) {
                add(std::move(*sample));
            }
        }
    }
    return samples;
}

} // namespace cnm
