#pragma once

#include "metrics/caption_scores.h"

/// How much a score owes to the choice of images: the percentile bootstrap over 1,000 seeded resamples. It says nothing
/// of the luck of a training run.
namespace cnm {

/// 95%
struct Interval {
    double low = 0;
    double high = 0;
};

ByMetric<Interval> bootstrapIntervals(std::span<const ScoreSums> images);

struct Difference {
    double value = 0;
    Interval interval;
    double p = 1; ///< Two-sided, and never under 0.002.
};

/// `one` minus `other`, which are for the same images in the same order.
ByMetric<Difference> pairedBootstrap(std::span<const ScoreSums> one, std::span<const ScoreSums> other);

} // namespace cnm
