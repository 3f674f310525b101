#pragma once

#include "base/error.h"
#include "base/json/json_fwd.h"
#include "metrics/captions/bootstrap.h"
#include "metrics/captions/official_jars.h"
#include "metrics/captions/word_scores.h"

namespace cnm::inline metrics {

struct MeanCider {
    size_t images = 0;
    double value = 0;
    std::optional<double> standardError; ///< Absent for one image.
};

/// All that can be said of a set of captions from their words.
struct CaptionReport {
    std::vector<ScoreSums> images;
    ByMetric<std::optional<double>> scores; ///< CIDEr-D is absent where it is undefined.
    ByMetric<std::optional<Interval>> intervals;
    std::optional<MeanCider> cider;
    double meanWords = 0;
    size_t differentWords = 0;
    JarScore meteor;
    JarScore spice;
    std::optional<TaggedScores> tagged;
    std::optional<Hallucination> hallucination;
    std::optional<MeanCider> withoutPerson;
};

inline constexpr const char* whyNoCider =
    "it weighs each phrase by how few images have it, so it needs the references of at least two different images. "
    "With such a file, cnm score --all-references gives it for a single image too";
inline constexpr const char* whyNoIntervals = "an interval takes at least 10 images";

/// [low, high], or null.
Json intervalToJson(const std::optional<Interval>& interval);

struct ReportOptions {
    const Tagger* tagger = nullptr;       ///< For the recalls and the endings.
    std::vector<ObjectClasses> annotated; ///< Of each image, or empty. For CHAIR and the photos without a person.
    Path jars;
};

CaptionReport reportOn(const CaptionSet& captions, const CiderD& cider, const ReportOptions& options);

/// On coco-caption's raw scale. What was not measured is absent. What is undefined is null, with the reason under
/// "undefined".
Json reportToJson(const CaptionReport& report);

/// {"rate": ..., `unit`: total}, where the rate is null for a total of 0.
Json tallyToJson(const Tally& tally, const char* unit);

} // namespace cnm::inline metrics
