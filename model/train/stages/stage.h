#pragma once

#include "captioner/model.h"
#include "train/batches/batch.h"
#include "train/stages/losses.h"

namespace cnm::inline train {

/// One phase of training, with its own samples and loss.
class Stage {
public:
    struct Plan {
        const char* name; ///< In the history.
        int epochs;
        int imagesPerBatch;
        double learningRate;
    };

    explicit Stage(const Plan& plan) : m_plan(plan) {}
    virtual ~Stage() = default;

    [[nodiscard]] const Plan& plan() const { return m_plan; }

    /// One epoch in its order. It depends only on the recipe and the epoch's number, so a resumed run sees the same.
    [[nodiscard]] virtual std::vector<Sample> samplesOf(int epoch) const = 0;

    /// What to minimise for some samples, summed over their tokens. `sums` gets the figures to report.
    virtual Tensor loss(const Model& model, std::vector<Sample> samples, uint64_t seed, LossSums& sums) const = 0;

private:
    Plan m_plan;
};

// The set, the recipe and the tagger must outlive a stage.

/// The paper's Eq. 10 and 12.
std::unique_ptr<Stage> crossEntropyStage(const TrainingSet& set, const Recipe& recipe);

/// Gives [photos, regions, channels] for some samples, in place of their cached features.
using FeatureMaker = std::function<Tensor(const Model&, const std::vector<Sample>&, const Tensor& cached)>;

/// The same loss on features that carry a gradient. Only the images that have cached ones take part.
std::unique_ptr<Stage> stageThrough(FeatureMaker features, const Stage::Plan& plan, const TrainingSet& set,
                                    const Recipe& recipe);

/// Fills SGAE's dictionary by rebuilding each caption from its content words, which reach the decoder only through
/// the dictionary. SGAE itself starts from the caption's scene graph; this is our substitute.
std::unique_ptr<Stage> dictionaryStage(const TrainingSet& set, const Recipe& recipe);

/// Self-critical training (Rennie et al. 2017; the paper's Eq. 11): the model's own captions, weighted by how much
/// their CIDEr-D beats a baseline.
std::unique_ptr<Stage> selfCriticalStage(const TrainingSet& set, const Recipe& recipe, const Tagger& tagger);

} // namespace cnm::inline train
