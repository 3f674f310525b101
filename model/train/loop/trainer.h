#pragma once

#include "base/progress.h"
#include "data/data_set.h"
#include "features/photo_access.h"
#include "spec/device_choice.h"
#include "spec/recipe.h"

#include <chrono>

namespace cnm::inline train {

struct TrainingJob {
    DataSource data;
    Path features; ///< From extractFeatures or importFeatures. With a dev split in it, the run is scored as it goes.
    Path output;   ///< Gets checkpoint.safetensors, history.jsonl, progress.json and finally model.safetensors.
    Path tagger;
    Recipe recipe;
    ComputeChoice compute;
    Path base; ///< A model to fine-tune, whose settings replace the recipe's. Empty to start from nothing.
    std::chrono::seconds checkpointInterval{60};
    std::string attention; ///< Replaces that of `base` unless it is empty.
    PhotoAccess photos;    ///< For a recipe that tunes the backbone.
};

/// Within the output folder, for a run with a self-critical stage: the model as it was before that.
inline constexpr const char* crossEntropyFolderName = "cross-entropy";

/// Trains, or resumes the run in the output folder. When the monitor stops it, it saves and throws Cancelled.
void trainModel(const TrainingJob& job, const Monitor& monitor);

/// The recipe of the run in this folder, if one has begun there.
std::optional<Recipe> recipeOfRun(const Path& folder);

} // namespace cnm::inline train
