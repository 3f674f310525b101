#pragma once

#include "base/progress.h"
#include "data/data_set.h"
#include "features/photo_access.h"
#include "metrics/captions/caption_report.h"
#include "metrics/captions/results_file.h"
#include "metrics/explanations/explanation_scores.h"
#include "spec/architecture.h"
#include "spec/device_choice.h"

namespace cnm::inline train {

/// Of the words that were planted in references, and of those that they replaced: the ones that are called assumed.
struct AssumedWords {
    Tally ofFalse;
    Tally ofTrue;
};

struct Evaluation {
    std::vector<ImageResult> captions;
    size_t corpusImages = 0;             ///< How many images gave CIDEr-D its document frequencies.
    std::optional<CaptionReport> report; ///< Absent if no image has references.
    ExplanationScores explanation;
    ModelIdentity model;
    double parameterMillions = 0; ///< Of the captioner, its adapter and its backbone.
    std::string precision;        ///< Of the features; empty if their cache does not say.
    int beamWidth = 0;
    std::optional<Tally> namesSubject; ///< Captions, if the subjects were given.
    /// The AUC with which the confidence tells the captions that name the subject, or without subjects, those whose
    /// every noun and colour is in a reference.
    std::optional<double> confidenceAuc;
    std::string confidenceWeights;      ///< If they were to be fitted.
    std::vector<CaptionedImage> images; ///< In the order of the captions.
    AssumedWords assumedNouns;
    AssumedWords assumedColours;
};

struct EvaluationJob {
    Path model;
    DataSource data;
    Path features;
    Path tagger;
    Split split = Split::Val;
    int beamWidth = defaultBeamWidth;
    Edits edits;
    ComputeChoice compute;
    Path jars;    ///< For METEOR and SPICE; may be empty.
    Path traces;  ///< A folder that gets ID.trace.json for each image; may be empty.
    Path adapter; ///< For features of another backbone than the model's; empty for the one that findAdapter() gives.
    bool zeroFeatures = false; ///< Leaves the captioner the detector's labels, the boxes and the colours.
    PhotoAccess photos;        ///< For a fine-tuned backbone, and the starter adapter.
    bool measuresAblation = false;
    bool borrowsLayouts = false;   ///< Each photo follows the layout of the next one's first reference.
    bool overwrites = false;       ///< Traces that were changed too.
    bool describesObjects = false; ///< Each caption is about one of the photo's detected objects.
    Path subjects; ///< JSON that gives each photo's file name the words that name its subject; may be empty.
    bool fitsConfidence = false;
    bool plantsFalseWords = false;
};

/// Captions and scores the photos of a split that have cached features.
Evaluation evaluate(const EvaluationJob& job, const Monitor& monitor);

struct BeamScores {
    struct Width {
        int beam = 0;
        ByMetric<double> scores{};
        std::optional<Interval> ciderInterval;
        double millisecondsPerPhoto = 0; ///< Of the search, in batches.
    };

    ModelIdentity model;
    double parameterMillions = 0;
    std::vector<Width> widths;
};

/// Only the caption metrics, which is several times as fast. Every image must have references.
BeamScores scoreAtBeamWidths(const EvaluationJob& job, std::span<const int> widths, const Monitor& monitor);

Json evaluationToJson(const Evaluation& evaluation);

} // namespace cnm::inline train
