#pragma once

#include "base/json.h"
#include "metrics/bootstrap.h"
#include "metrics/official_jars.h"
#include "metrics/word_scores.h"

namespace cnm {

struct MeanCider {
    size_t images = 0;
    double value = 0;
    double standardError = 0;
};

/// All that can be said of a set of captions from their words.
struct CaptionReport {
    std::vector<ScoreSums> images;
    ByMetric<double> scores{};
    ByMetric<Interval> intervals;
    MeanCider cider;
    double meanWords = 0;
    size_t differentWords = 0;
    JarScore meteor;
    JarScore spice;
    std::optional<TaggedScores> tagged;
    std::optional<Hallucination> hallucination;
    std::optional<MeanCider> withoutPerson;
};

struct ReportOptions {
    const Tagger* tagger = nullptr;       ///< For the recalls and the endings.
    std::vector<ObjectClasses> annotated; ///< Of each image, or empty. For CHAIR and the photos without a person.
    Path jars;
};

CaptionReport reportOn(const CaptionSet& captions, const CiderD& cider, const ReportOptions& options);

/// On coco-caption's raw scale. What was not measured is absent.
Json reportToJson(const CaptionReport& report);

/// {"rate": ..., `unit`: total}, where the rate is null for a total of 0.
Json tallyToJson(const Tally& tally, const char* unit);

} // namespace cnm
