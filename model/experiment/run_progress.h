#pragma once

#include "base/error.h"
#include "base/json/json_fwd.h"

#include <optional>

namespace cnm::inline experiment {

/// A run at one of about forty moments. The losses are means over the words since the point before.
struct CurvePoint {
    int64_t step = 0;
    double languageLoss = 0;
    std::optional<double> linguisticLoss; ///< Absent for a model without a controller.
    std::optional<double> ciderD;         ///< Of greedy captions of the watched photos; absent without a dev split.
    std::vector<std::string> captions;    ///< One for each sample photo.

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

    bool operator==(const RunProgress&) const = default;
};

inline constexpr const char* progressFileName = "progress.json";
inline constexpr const char* checkpointFileName = "checkpoint.safetensors";

Json curveToJson(const std::vector<CurvePoint>& curve);
std::vector<CurvePoint> curveFromJson(const Json& json);

void writeRunProgress(const Path& folder, const RunProgress& progress);
RunProgress readRunProgress(const Path& folder);

} // namespace cnm::inline experiment
