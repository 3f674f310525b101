#include "train/stage.h"

#include "base/hash.h"
#include "metrics/word_scores.h"
#include "net/caption/captioning.h"

#include <deque>
#include <numeric>

namespace cnm {
namespace {

/// The end of the caption counts as a word, or the reward would pay for dangling endings. An unknown word gets a
/// text of its own, or it would pay to write one.
std::vector<Words> referencesOf(const TrainingImage& image, const Vocabulary& vocabulary)
{
    std::vector<Words> references;
    for (const TrainingCaption& caption : image.captions) {
        std::ranges::transform(caption.tokens, std::back_inserter(references.emplace_back()), [&](const Token& token) {
            return token.word == Vocabulary::unknown ? "<rare>" : vocabulary.text(token.word);
        });
    }
    return references;
}

/// One reference makes a noisy reward, so such images are used only where the data has no others.
auto rewardableOf(const TrainingSet& set)
{
    const bool hasSeveral = std::ranges::any_of(
        set.images, [](const TrainingImage& image) { return image.hasFeatures && image.captions.size() > 1; });
    return [hasSeveral](const TrainingImage& image) { return !hasSeveral || image.captions.size() > 1; };
}

CiderD rewardOf(const TrainingSet& set)
{
    const auto isRewardable = rewardableOf(set);
    std::vector<std::vector<Words>> corpus;
    for (const TrainingImage& image : set.images) {
        if (isRewardable(image) && corpus.size() < maxCorpusImages) {
            corpus.push_back(referencesOf(image, set.vocabulary));
        }
    }
    return CiderD(corpus);
}

class SelfCritic : public Stage {
public:
    SelfCritic(const TrainingSet& set, const Recipe& recipe, const Tagger& tagger)
        : Stage({"self_critical", recipe.selfCritical.epochs, recipe.selfCritical.imagesPerBatch,
                 recipe.selfCritical.learningRate}),
          m_set(set), m_recipe(recipe), m_settings(recipe.selfCritical), m_tagger(tagger), m_cider(rewardOf(set))
    {
        if (m_settings.epochs > 0 && !m_cider.isDefined()) {
            throw Error(
                "the self-critical stage rewards CIDEr-D, which needs at least two images with different captions");
        }
    }

    /// The photos with features, shuffled, each with one of its true captions.
    [[nodiscard]] std::vector<Sample> samplesOf(int epoch) const override
    {
        const auto isRewardable = rewardableOf(m_set);
        uint64_t random = scatter(m_recipe.training.seed) + epoch;
        std::vector<Sample> samples;
        for (const TrainingImage& image : m_set.images) {
            if (image.hasFeatures && isRewardable(image)) {
                random = scatter(random);
                samples.push_back({&image, {&image.captions[(random >> 32) % image.captions.size()]}});
                std::swap(samples.back(), samples[random % samples.size()]);
            }
        }
        return samples;
    }

    Tensor loss(const Model& model, std::vector<Sample> samples, uint64_t seed, LossSums& sums) const override
    {
        const auto written = addOwnCaptions(samples, model, seed, sums);
        // No dropout and no dropped regions: the gradient must be that of the model that wrote the captions.
        const EditSettings edits{m_recipe.edits.layoutShare, m_recipe.edits.muteShare, 0, 0};
        const Batch batch = makeBatch(samples, m_set, possibleEdits(edits, model.settings.architecture), seed)
                                .to(model.captioner.device());
        const Losses losses = computeLosses(model.captioner, batch, {});
        // The model's captions are tagged too, so these losses are scaled back to one caption for each photo.
        const Tensor referenceShare = batch.isReference.mean();
        const Tensor linguistic = losses.linguistic * referenceShare;
        const Tensor ofAttention = (losses.grounding * m_recipe.training.groundingWeight +
                                    losses.coverage * m_recipe.training.coverageWeight) *
                                   referenceShare;
        sums.language = losses.language.item<double>();
        sums.linguistic = linguistic.item<double>();
        return losses.policy / m_settings.draws + losses.language * m_settings.referenceWeight +
               (linguistic + ofAttention) * m_settings.linguisticWeight;
    }

private:
    [[nodiscard]] std::vector<double> rewardsOf(const std::vector<Words>& captions, const TrainingImage& image) const
    {
        const auto references = referencesOf(image, m_set.vocabulary);
        std::vector<Words> ended = captions;
        for (Words& caption : ended) {
            caption.push_back(m_set.vocabulary.text(Vocabulary::boundary));
        }
        std::vector<double> rewards = m_cider.scores(ended, references);
        for (size_t index = 0; m_settings.inventionPenalty > 0 && index < captions.size(); ++index) {
            rewards[index] -= m_settings.inventionPenalty *
                              unsupportedNouns(captions[index], m_tagger.tag(captions[index]), references).hits;
        }
        return rewards;
    }

    /// Adds the model's captions to each sample. They live in the result.
    std::deque<TrainingCaption> addOwnCaptions(std::vector<Sample>& samples, const Model& model, uint64_t seed,
                                               LossSums& sums) const
    {
        std::vector<CaptionTask> tasks;
        std::ranges::transform(samples, std::back_inserter(tasks),
                               [this](const Sample& sample) { return CaptionTask{m_set.photoOf(*sample.image)}; });
        const auto draws = static_cast<size_t>(m_settings.draws);
        const auto written = m_settings.critique == Critique::Beam ? bestCaptions(model, tasks, draws)
                                                                   : drawCaptions(model, tasks, draws, seed);
        const auto greedy =
            m_settings.critique == Critique::Greedy ? bestCaptions(model, tasks, 1) : std::vector<std::vector<Words>>();
        std::deque<TrainingCaption> captions;
        for (size_t photo = 0; photo < samples.size(); ++photo) {
            const TrainingImage& image = *samples[photo].image;
            const auto rewards = rewardsOf(written[photo], image);
            const double total = std::reduce(rewards.begin(), rewards.end());
            const auto count = static_cast<double>(rewards.size());
            const double ofGreedy = greedy.empty() ? 0 : rewardsOf(greedy[photo], image).front();
            for (size_t draw = 0; draw < rewards.size(); ++draw) {
                const double baseline = greedy.empty() ? (total - rewards[draw]) / std::max(1.0, count - 1) : ofGreedy;
                captions.push_back({tokensOf(written[photo][draw], m_set.vocabulary, m_tagger, maxCaptionWords), 0,
                                    static_cast<float>(rewards[draw] - baseline)});
                samples[photo].captions.push_back(&captions.back());
            }
            sums.reward += total / count;
            ++sums.rewardedPhotos;
        }
        return captions;
    }

    const TrainingSet& m_set;
    const Recipe& m_recipe;
    const SelfCriticalSettings& m_settings;
    const Tagger& m_tagger;
    CiderD m_cider;
};

} // namespace

std::unique_ptr<Stage> selfCriticalStage(const TrainingSet& set, const Recipe& recipe, const Tagger& tagger)
{
    return std::make_unique<SelfCritic>(set, recipe, tagger);
}

} // namespace cnm
