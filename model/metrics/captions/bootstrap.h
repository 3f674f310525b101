#pragma once

#include "metrics/captions/caption_scores.h"
#include "stats/distributions.h"

#include <optional>

/// How much a score owes to the choice of images, from 1,000 seeded resamples. It says nothing of the luck of a
/// training run.
namespace cnm::inline metrics {

/// With fewer, resamples of the images say too little about other images.
inline constexpr size_t fewestImagesForInterval = 10;

/// The percentile bootstrap, widened for few images as Student's t widens a normal interval (Hesterberg 2014).
ByMetric<std::optional<Interval>> bootstrapIntervals(std::span<const ScoreSums> images);

struct Difference {
    double value = 0;
    std::optional<Interval> interval;
    double p = 1; ///< Two-sided, and never under 0.002.
};

/// `one` minus `other`, which are for the same images in the same order. The interval is from a paired bootstrap. The p
/// is from swapping the two systems' captions at random, which holds for any number of images.
ByMetric<Difference> pairedDifferences(std::span<const ScoreSums> one, std::span<const ScoreSums> other);

} // namespace cnm::inline metrics
