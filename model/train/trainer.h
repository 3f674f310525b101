#pragma once

#include "base/progress.h"
#include "net/device_choice.h"
#include "train/recipe.h"

#include <chrono>

namespace cnm {

struct TrainingJob {
    Path data;     ///< A COCO-format folder.
    Path features; ///< From extractFeatures. With a dev split in it, every epoch is scored.
    Path output;   ///< Gets checkpoint.safetensors, history.jsonl and finally model.safetensors.
    Path tagger;
    Recipe recipe;
    ComputeChoice compute;
    std::chrono::seconds checkpointInterval{60};
};

/// Trains, or resumes the run in the output folder. When the monitor stops it, it saves and throws Cancelled.
void train(const TrainingJob& job, const Monitor& monitor);

} // namespace cnm
