#pragma once

#include "net/batch_limit.h"
#include "train/optimiser.h"
#include "train/stage.h"

namespace cnm {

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

} // namespace cnm
