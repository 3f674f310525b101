#pragma once

#include "metrics/cider.h"
#include "net/caption/model.h"
#include "train/batch.h"

#include <deque>

namespace cnm {

/// Self-critical training (Rennie et al. 2017): the model's own captions, weighted by how much their CIDEr-D beats
/// that of the others drawn for the same photo.
class SelfCritic {
public:
    SelfCritic(const TrainingSet& set, const Tagger& tagger, const Recipe& recipe);

    /// The photos with features and several captions, shuffled, each with one of its captions.
    [[nodiscard]] std::vector<Sample> planEpoch(int epoch) const;

    /// Adds drawn captions to each sample. They live in the result.
    [[nodiscard]] std::deque<TrainingCaption> addDrawnCaptions(std::vector<Sample>& samples, const Model& model,
                                                               uint64_t seed) const;

private:
    const Tagger& m_tagger;
    const Recipe& m_recipe;
    std::vector<const TrainingImage*> m_images;
    CiderD m_cider;
};

} // namespace cnm
