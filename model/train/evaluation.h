#pragma once

#include "base/progress.h"
#include "metrics/explanation_scores.h"
#include "net/caption/architecture.h"
#include "net/device_choice.h"
#include "train/coco.h"

namespace cnm {

struct Evaluation {
    std::vector<std::pair<int64_t, std::string>> captions; ///< By image id.
    size_t corpusImages = 0;                               ///< How many images gave CIDEr-D its document frequencies.
    double ciderD = 0;
    double ciderDError = 0; ///< The standard error of the mean over the photos.
    double meanWords = 0;
    ExplanationScores explanation;
};

struct EvaluationJob {
    Path model;
    Path data;
    Path features;
    Path tagger;
    Split split = Split::Val;
    int beamWidth = defaultBeamWidth;
    Edits edits;
    ComputeChoice compute;
};

/// Captions and scores the photos of a split that have cached features.
Evaluation evaluate(const EvaluationJob& job, const Monitor& monitor);

} // namespace cnm
