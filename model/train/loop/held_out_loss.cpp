#include "train/loop/held_out_loss.h"

#include "train/loop/training_step.h"

namespace cnm::inline train {

HeldOutLoss::HeldOutLoss(DataSet dev, FeatureCache features, const Vocabulary& known, const Recipe& recipe,
                         const Tagger& tagger, const Workers& workers)
    : m_recipe{.model = recipe.model,
               .data = {.minWordCount = INT_MAX, .maxWords = recipe.data.maxWords},
               .edits = {0, 0, 0, 0},
               .training = {.dropout = 0, .featureDropout = 0}},
      m_set(makeTrainingSet(std::move(dev), std::move(features), known, tagger, m_recipe, workers)),
      m_stage(crossEntropyStage(m_set, m_recipe))
{
}

double HeldOutLoss::of(const Model& model, const Workers& workers) const
{
    const LossSums sums = measureLosses(model, *m_stage, m_stage->samplesOf(0), workers);
    return sums.language / std::max(sums.tokens, 1.0);
}

} // namespace cnm::inline train
