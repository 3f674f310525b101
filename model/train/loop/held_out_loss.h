#pragma once

#include "train/stages/stage.h"

namespace cnm::inline train {

/// How surprised a model is by the captions of the dev split. On a few photos, that is far steadier than a score of its
/// own captions.
class HeldOutLoss {
public:
    /// `dev` has only images with features, and `known` is the model's vocabulary.
    HeldOutLoss(DataSet dev, FeatureCache features, const Vocabulary& known, const Recipe& recipe, const Tagger& tagger,
                const Workers& workers);
    HeldOutLoss(const HeldOutLoss&) = delete;
    HeldOutLoss& operator=(const HeldOutLoss&) = delete;

    [[nodiscard]] double of(const Model& model, const Workers& workers) const;

private:
    Recipe m_recipe; ///< Without dropout and edits.
    TrainingSet m_set;
    std::unique_ptr<Stage> m_stage;
};

} // namespace cnm::inline train
