#pragma once

#include "captioner/captioner.h"
#include "train/batches/batch.h"

namespace cnm::inline train {

/// Each is summed over the batch's tokens, and averaged over the decoder layers where it applies to all.
struct Losses {
    Tensor language;   ///< The paper's Eq. 10, on the true captions.
    Tensor policy;     ///< Eq. 11, on the captions that the model drew.
    Tensor linguistic; ///< Eq. 9, on every controller.
    Tensor grounding;  ///< Minus the log of OBJECT's attention on the regions that a word names.
    Tensor coverage; ///< For each caption, how far its attention is from giving each region 1 in all (Xu et al. 2015).
    Tensor guidance; ///< As grounding, for ATTRIBUTE and RELATION.
    Tensor links;    ///< Minus the log of the chance that RELATION looks at one end of a word's link, and follows it.
    Tensor wholePicture; ///< The attention that RELATION gives to region 0 for its words.
    Tensor spread;       ///< The entropy of the attention of the module that should speak.
    Tensor denial;       ///< Minus the log of the chance of any other word than the name of an absent object.

    /// The six that shape the attention, weighed.
    [[nodiscard]] Tensor ofAttention(const TrainingSettings& settings) const;
};

/// The figures of some steps that a run reports.
struct LossSums {
    double language = 0;
    double linguistic = 0;
    double tokens = 0;
    double reward = 0; ///< Of the model's own captions, in the self-critical stage.
    double rewardedPhotos = 0;

    void add(const LossSums& other);
};

/// A loss that the variant has no part for is 0.
Losses computeLosses(const Captioner& captioner, const Batch& batch, const TrainingNoise& noise);

} // namespace cnm::inline train
