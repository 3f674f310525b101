#pragma once

#include "captioner/model.h"
#include "experiment/run_progress.h"
#include "train/loop/optimiser.h"
#include "train/stages/losses.h"

namespace cnm::inline train {

/// How far a run has come.
struct RunPosition {
    int64_t step = 0; ///< Updates made so far.
    LossSums ofEpoch;
    LossSums sinceCurvePoint;
    std::vector<std::string> history; ///< One line of JSON for each finished epoch.
    std::vector<CurvePoint> curve;
};

/// What must stay the same for a run to resume.
struct RunIdentity {
    std::string recipe; ///< From trainingIdentity().
    std::string data;   ///< Its counts, for messages.
    std::string dataDigest;
};

/// A run's whole state in one file: the model in float32, which also opens as a model, the optimiser and the position.
void saveCheckpoint(const Path& file, const RunIdentity& identity, const Model& model, const Optimiser& optimiser,
                    const RunPosition& position);

/// Loads the checkpoint into the model and the optimiser.
RunPosition resumeFrom(const TensorFile& file, const RunIdentity& identity, const Model& model, Optimiser& optimiser);

/// The recipe that the checkpoint's run began with.
Recipe recipeOf(const TensorFile& file);

} // namespace cnm::inline train
