#pragma once

#include "net/caption/model.h"
#include "train/optimiser.h"

namespace cnm {

/// How far a run has come.
struct RunPosition {
    int64_t step = 0;        ///< Updates made so far.
    double languageLoss = 0; ///< Summed since the epoch began, like the next two.
    double linguisticLoss = 0;
    double tokens = 0;
    std::vector<std::string> history; ///< One line of JSON for each finished epoch.
};

/// A run's whole state in one file: the model in float32, which also opens as a model, the optimiser and the position.
class Checkpoint {
public:
    /// `recipeIdentity` and `dataIdentity` must match for a run to resume.
    Checkpoint(Path file, std::string recipeIdentity, std::string dataIdentity);

    void save(const Model& model, const Optimiser& optimiser, const RunPosition& position) const;

    /// Loads the file into the model and the optimiser if it exists. Otherwise the position is the start.
    RunPosition resume(const Model& model, Optimiser& optimiser) const;

private:
    Path m_file;
    std::string m_recipeIdentity;
    std::string m_dataIdentity;
};

} // namespace cnm
