#pragma once

#include "base/progress.h"
#include "captioner/model.h"
#include "features/feature_cache.h"
#include "tensor/workers.h"
#include "train/adapters/fit_checkpoint.h"
#include "vision/adapters/adapter.h"

namespace cnm::inline train {

/// The same photos through two backbones.
struct AdapterLesson {
    const Model& model;
    const FeatureCache& features;
    const FeatureCache& targets; ///< Of the model's own backbone.
    const Classifier& classifier;
    std::vector<int64_t> photos;
    int epochs = 0;
};

/// The adapter learns to imitate the targets, and the names that they bring up. Training it on captions as well does
/// not make them better. It goes on from the checkpoint, and leaves that up to date if it is stopped.
void trainAdapter(const Adapter& adapter, const AdapterLesson& lesson, FitCheckpoint& checkpoint,
                  const Workers& workers, const Monitor& monitor);

} // namespace cnm::inline train
