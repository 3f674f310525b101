#include "metrics/bootstrap.h"

#include "base/hash.h"

#include <algorithm>

namespace cnm {
namespace {

constexpr size_t resamples = 1000;
constexpr size_t tail = resamples / 40;

/// The draws depend only on the number of images, so two systems' resamples are paired.
ByMetric<std::vector<double>> resampledScores(std::span<const ScoreSums> images)
{
    ByMetric<std::vector<double>> values;
    uint64_t draw = 0;
    for (size_t resample = 0; resample < resamples; ++resample) {
        ScoreSums sum;
        for (size_t count = 0; count < images.size(); ++count) {
            sum.add(images[((scatter(draw++) >> 32) * images.size()) >> 32]);
        }
        for (size_t metric = 0; const double score : sum.scores()) {
            values.at(metric++).push_back(score);
        }
    }
    return values;
}

Interval middleOf(std::vector<double> values)
{
    std::ranges::sort(values);
    return {values[tail - 1], values[resamples - tail]};
}

} // namespace

ByMetric<Interval> bootstrapIntervals(std::span<const ScoreSums> images)
{
    ByMetric<Interval> intervals;
    std::ranges::transform(resampledScores(images), intervals.begin(), middleOf);
    return intervals;
}

ByMetric<Difference> pairedBootstrap(std::span<const ScoreSums> one, std::span<const ScoreSums> other)
{
    auto ofOne = resampledScores(one);
    const auto ofOther = resampledScores(other);
    const auto scoresOfOne = sumOf(one).scores();
    const auto scoresOfOther = sumOf(other).scores();
    ByMetric<Difference> differences;
    for (size_t metric = 0; metric < metrics.size(); ++metric) {
        std::vector<double>& values = ofOne.at(metric);
        std::ranges::transform(values, ofOther.at(metric), values.begin(), std::minus());
        const auto rarerSide = std::min(std::ranges::count_if(values, [](double value) { return value <= 0; }),
                                        std::ranges::count_if(values, [](double value) { return value >= 0; }));
        differences.at(metric) = {scoresOfOne.at(metric) - scoresOfOther.at(metric), middleOf(values),
                                  std::min(1.0, 2.0 * static_cast<double>(rarerSide + 1) / resamples)};
    }
    return differences;
}

} // namespace cnm
