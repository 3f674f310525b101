#include "train/self_critic.h"

#include "base/hash.h"
#include "net/caption/captioning.h"

#include <numeric>

namespace cnm {
namespace {

/// The end of the caption counts as a word, or the reward would pay for dangling endings.
Words wordsOf(const std::vector<Token>& tokens, const Vocabulary& vocabulary)
{
    Words words;
    std::ranges::transform(tokens, std::back_inserter(words),
                           [&](const Token& token) { return vocabulary.text(token.word); });
    return words;
}

std::vector<Words> referencesOf(const TrainingImage& image, const Vocabulary& vocabulary)
{
    std::vector<Words> references;
    std::ranges::transform(image.captions, std::back_inserter(references),
                           [&](const TrainingCaption& caption) { return wordsOf(caption.tokens, vocabulary); });
    return references;
}

CiderD rewardOf(const TrainingSet& set)
{
    std::vector<std::vector<Words>> corpus;
    for (const TrainingImage& image : set.images) {
        if (image.captions.size() > 1) {
            corpus.push_back(referencesOf(image, set.vocabulary));
        }
    }
    return CiderD(corpus);
}

} // namespace

SelfCritic::SelfCritic(const TrainingSet& set, const Tagger& tagger, const Recipe& recipe)
    : m_tagger(tagger), m_recipe(recipe), m_cider(rewardOf(set))
{
    for (const TrainingImage& image : set.images) {
        if (image.hasFeatures() && image.captions.size() > 1) {
            m_images.push_back(&image);
        }
    }
    if (m_images.empty()) {
        throw Error("self-critical training needs photos with at least two captions, so set self_critical.epochs to 0");
    }
}

std::vector<Sample> SelfCritic::planEpoch(int epoch) const
{
    uint64_t random = scatter(m_recipe.training.seed) + epoch;
    std::vector<Sample> samples;
    for (const TrainingImage* image : m_images) {
        random = scatter(random);
        samples.push_back({image, {&image->captions[(random >> 32) % image->captions.size()]}});
        std::swap(samples.back(), samples[random % samples.size()]);
    }
    return samples;
}

std::deque<TrainingCaption> SelfCritic::addDrawnCaptions(std::vector<Sample>& samples, const Model& model,
                                                         uint64_t seed) const
{
    const auto draws = static_cast<size_t>(m_recipe.selfCritical.draws);
    std::vector<CaptionTask> tasks;
    for (const Sample& sample : samples) {
        tasks.insert(tasks.end(), draws, {sample.image->photo, {}});
    }
    const std::vector<Words> drawn = drawCaptions(model, tasks, seed);
    std::deque<TrainingCaption> captions;
    for (Sample& sample : samples) {
        const auto references = referencesOf(*sample.image, model.vocabulary);
        std::vector<double> rewards;
        while (rewards.size() < draws) {
            captions.push_back({tokensOf(drawn[captions.size()], model.vocabulary, m_tagger, maxCaptionWords)});
            rewards.push_back(m_cider.score(wordsOf(captions.back().tokens, model.vocabulary), references));
            sample.captions.push_back(&captions.back());
        }
        const double sum = std::reduce(rewards.begin(), rewards.end());
        for (size_t draw = 0; draw < draws; ++draw) {
            const double others = (sum - rewards[draw]) / static_cast<double>(draws - 1);
            captions[captions.size() - draws + draw].advantage = static_cast<float>(rewards[draw] - others);
        }
    }
    return captions;
}

} // namespace cnm
