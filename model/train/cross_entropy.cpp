#include "train/stage.h"

#include "base/hash.h"

namespace cnm {
namespace {

class CrossEntropy : public Stage {
public:
    CrossEntropy(const char* name, int epochs, const TrainingSet& set, const Recipe& recipe)
        : Stage({name, epochs, recipe.training.imagesPerBatch, recipe.training.learningRate}), m_set(set),
          m_recipe(recipe)
    {
    }

    [[nodiscard]] std::vector<Sample> samplesOf(int epoch) const override { return planEpoch(m_set, m_recipe, epoch); }

    Tensor loss(const Model& model, std::vector<Sample> samples, uint64_t seed, LossSums& sums) const override
    {
        const TrainingSettings& settings = m_recipe.training;
        const at::Device device = model.captioner.device();
        const TrainingNoise noise{{settings.dropout, scatter(seed), device},
                                  {settings.featureDropout, scatter(seed + 1), device}};
        const Losses losses = computeLosses(model.captioner, batchOf(samples, model, seed).to(device), noise);
        sums.language = losses.language.item<double>();
        sums.linguistic = losses.linguistic.item<double>();
        return losses.language + losses.linguistic * settings.linguisticWeight +
               losses.grounding * settings.groundingWeight;
    }

private:
    [[nodiscard]] virtual Batch batchOf(const std::vector<Sample>& samples, const Model& model, uint64_t seed) const
    {
        return makeBatch(samples, m_set, possibleEdits(m_recipe.edits, model.settings.architecture), seed);
    }

    const TrainingSet& m_set;
    const Recipe& m_recipe;
};

class Rebuilding : public CrossEntropy {
public:
    using CrossEntropy::CrossEntropy;

private:
    [[nodiscard]] Batch batchOf(const std::vector<Sample>& samples, const Model& /*model*/,
                                uint64_t /*seed*/) const override
    {
        return makeRebuildingBatch(samples);
    }
};

} // namespace

std::unique_ptr<Stage> crossEntropyStage(const TrainingSet& set, const Recipe& recipe)
{
    return std::make_unique<CrossEntropy>("cross_entropy", recipe.training.epochs, set, recipe);
}

std::unique_ptr<Stage> dictionaryStage(const TrainingSet& set, const Recipe& recipe)
{
    return std::make_unique<Rebuilding>("dictionary", recipe.training.dictionaryEpochs, set, recipe);
}

} // namespace cnm
