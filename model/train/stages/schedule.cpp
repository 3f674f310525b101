#include "train/stages/schedule.h"

namespace cnm::inline train {
namespace {

constexpr double warmUpShare = 0.02;

} // namespace

Schedule::Schedule(const TrainingSet& set, const Recipe& recipe, const Tagger& tagger, FeatureMaker tuning)
    : m_settings(recipe.training)
{
    if (recipe.model.architecture.dictionary) {
        add(dictionaryStage(set, recipe));
    }
    add(crossEntropyStage(set, recipe));
    if (const BackboneTuningSettings& settings = recipe.backboneTuning; settings.epochs > 0) {
        add(stageThrough(std::move(tuning),
                         {backboneStageName, settings.epochs, settings.imagesPerBatch, recipe.training.learningRate},
                         set, recipe));
    }
    m_epochsBeforeSelfCritical = m_epochs.size();
    if (recipe.selfCritical.epochs > 0) {
        add(selfCriticalStage(set, recipe, tagger));
    }
}

void Schedule::add(std::unique_ptr<Stage> stage)
{
    const int64_t batch = stage->plan().imagesPerBatch;
    for (int index = 0; index < stage->plan().epochs; ++index) {
        const int64_t samples = std::ssize(stage->samplesOf(static_cast<int>(m_epochs.size())));
        if (samples == 0) {
            throw Error("an epoch would have no captions, so raise data.caption_share in the recipe");
        }
        m_epochs.push_back({stage.get(), index, m_epochs.empty() ? 0 : totalSteps(), (samples + batch - 1) / batch});
    }
    m_stages.push_back(std::move(stage));
}

double Schedule::learningRate(size_t epoch, int64_t step, int decays) const
{
    const Epoch& now = m_epochs[epoch];
    const Stage::Plan& plan = now.stage->plan();
    if (m_settings.decayEvery > 0 || m_settings.decayAfter > 0) {
        decays += m_settings.decayEvery > 0 ? now.indexInStage / m_settings.decayEvery : 0;
        return plan.learningRate * std::pow(m_settings.decayFactor, decays);
    }
    const int64_t first = m_epochs[epoch - now.indexInStage].firstStep;
    const Epoch& last = m_epochs[endOfStage(epoch) - 1];
    const double done =
        (static_cast<double>(step - first) + 0.5) / static_cast<double>(last.firstStep + last.steps - first);
    return plan.learningRate * std::min(done / warmUpShare, (1 - done) / (1 - warmUpShare));
}

} // namespace cnm::inline train
