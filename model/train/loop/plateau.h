#pragma once

#include "spec/recipe.h"

namespace cnm::inline train {

/// How a stage stands against the best dev BLEU-4 of the whole run.
struct Plateau {
    int stalledEpochs = 0; ///< Of this stage, since the best.
    int decays = 0;
    bool stops = false;
};

/// `history` has a line of JSON for each finished epoch, so a resumed run decides as an unbroken one does.
Plateau plateauAfter(const std::vector<std::string>& history, const std::string& stage,
                     const TrainingSettings& settings);

} // namespace cnm::inline train
