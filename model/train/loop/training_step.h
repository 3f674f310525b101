#pragma once

#include "tensor/batch_limit.h"
#include "train/loop/optimiser.h"
#include "train/stages/stage.h"

namespace cnm::inline train {

struct StepPlan {
    const Stage* stage = nullptr;
    std::span<const Sample> samples;
    int64_t step = 0; ///< Updates made before this one.
    double learningRate = 0;
};

/// One update of the model. The workers share the samples, each on a core of its own. `imagesPerPass` begins as the
/// settings' own, and halving it changes only the random draws.
LossSums trainingStep(const Model& model, Optimiser& optimiser, const StepPlan& plan, const TrainingSettings& settings,
                      const Workers& workers, BatchLimit& imagesPerPass);

/// The losses that steps on these samples would report. Nothing is learned.
LossSums measureLosses(const Model& model, const Stage& stage, std::span<const Sample> samples, const Workers& workers);

} // namespace cnm::inline train
