#include "train/batches/samples.h"

#include "base/hash.h"
#include "text/english.h"
#include "train/batches/random.h"

namespace cnm::inline train {
namespace {

constexpr double pointedShare = 0.25;
constexpr double anyBoxShare = 0.4;
/// Of the captions that would end with the object's name. They are the commonest, and would teach to say no more.
constexpr double bareShare = 0.3;

/// Weighted sampling without replacement (Efraimidis and Spirakis 2006).
std::vector<const TrainingCaption*> chooseCaptions(const TrainingImage& image, const DataSettings& settings,
                                                   Random& random)
{
    const double share = image.hasFeatures ? settings.captionShare : settings.captionShareWithoutFeatures;
    const auto count = static_cast<size_t>((share * static_cast<double>(image.captions.size())) + random.uniform());
    std::multimap<double, const TrainingCaption*> byKey;
    for (const TrainingCaption& caption : image.captions) {
        byKey.emplace(-std::log1p(-random.uniform()) / std::pow(caption.consensus + 0.1, settings.consensusPower),
                      &caption);
    }
    std::vector<const TrainingCaption*> drawn;
    for (auto next = byKey.begin(); next != byKey.end() && drawn.size() < count; ++next) {
        drawn.push_back(next->second);
    }
    return drawn;
}

/// The phrases such as "a brown dog" that name an object class.
std::vector<DescribedObject> phrasesOf(const std::vector<Token>& tokens, const Vocabulary& spellings)
{
    std::vector<DescribedObject> phrases;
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

std::optional<Sample> focusedSample(const TrainingImage& image, const TrainingSet& set, bool describes, Random& random)
{
    const TrainingCaption& caption = image.captions[random.number() % image.captions.size()];
    const bool isPointed = !describes || random.happens(pointedShare);
    if (random.happens(anyBoxShare)) {
        return Sample{&image, {&caption}, DescribedObject{.isPointed = isPointed, .isOnAnyBox = true}};
    }
    const std::vector<DescribedObject> phrases = phrasesOf(caption.tokens, set.spellings);
    if (phrases.empty()) {
        return std::nullopt;
    }
    // The later of two draws, since a caption's first object is the one that the model would begin with anyway.
    const size_t one = random.number() % phrases.size();
    DescribedObject focus = phrases[std::max<size_t>(one, random.number() % phrases.size())];
    if (focus.noun + 2 >= caption.tokens.size() && !random.happens(bareShare)) {
        return std::nullopt;
    }
    focus.isPointed = isPointed;
    return Sample{&image, {&caption}, focus};
}

} // namespace

std::vector<Sample> planEpoch(const TrainingSet& set, const Recipe& recipe, int epoch)
{
    Random random(mixBits(recipe.training.seed) + epoch);
    std::vector<Sample> samples;
    const auto add = [&](Sample sample) {
        samples.push_back(std::move(sample));
        std::swap(samples.back(), samples[random.number() % samples.size()]);
    };
    for (const TrainingImage& image : set.images) {
        auto captions = chooseCaptions(image, recipe.data, random);
        if (captions.empty()) {
            continue;
        }
        add({&image, std::move(captions)});
        if (recipe.data.describeShare > 0 && random.happens(recipe.data.describeShare)) {
            if (auto sample = focusedSample(image, set, recipe.model.architecture.describes, random)) {
                add(std::move(*sample));
            }
        }
    }
    return samples;
}

} // namespace cnm::inline train
