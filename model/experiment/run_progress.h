#pragma once

#include "base/error.h"
#include "base/json/json_fwd.h"

#include <optional>

namespace cnm::inline experiment {

/// A run at its start, or at one of up to forty later moments. The losses are means over the words since the point
/// before.
struct CurvePoint {
    int64_t step = 0;
    double languageLoss = 0;
    std::optional<double> linguisticLoss; ///< Absent for a model without a controller.
    std::optional<double> ciderD;         ///< Of the watched photos; absent without a dev split.
    std::vector<std::string> captions;    ///< One for each sample photo.
    std::optional<double> heldOutLoss;    ///< The language loss on the dev split, in a run that keeps its best point.

    bool operator==(const CurvePoint&) const = default;
};

struct SamplePhoto {
    std::string photo; ///< Empty if the data has only its features. The file has its private name.
    std::string reference;

    bool operator==(const SamplePhoto&) const = default;
};

/// What a run tells those who watch it, through a file in its folder.
struct RunProgress {
    std::string model;
    int64_t totalSteps = 0;
    size_t watchedPhotos = 0;
    std::vector<SamplePhoto> samples;
    std::vector<CurvePoint> curve;
    std::vector<std::string> trainingPhotos; ///< A few, to try the model on where none are held out.

    bool operator==(const RunProgress&) const = default;
};

inline constexpr const char* progressFileName = "progress.json";
inline constexpr const char* checkpointFileName = "checkpoint.safetensors";
/// Within a fine-tuning run's folder: the model that it started from, and how the two compare on the held-out photos.
inline constexpr const char* startFolderName = "start";
inline constexpr const char* comparisonFileName = "comparison.json";

/// The point after the start with the lowest held-out loss; null if none has one.
const CurvePoint* bestPointOf(const std::vector<CurvePoint>& curve);

Json curveToJson(const std::vector<CurvePoint>& curve);
std::vector<CurvePoint> curveFromJson(const Json& json);

void writeRunProgress(const Path& folder, const RunProgress& progress);
RunProgress readRunProgress(const Path& folder);

} // namespace cnm::inline experiment
