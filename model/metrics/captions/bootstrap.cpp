#include "metrics/captions/bootstrap.h"

#include "base/hash.h"

#include <algorithm>
#include <cmath>
#include <numbers>

namespace cnm::inline metrics {
namespace {

constexpr size_t resamples = 1000;

/// The draws depend only on the number of images, so two systems' resamples are paired.
ByMetric<std::vector<double>> resampledScores(std::span<const ScoreSums> images)
{
    ByMetric<std::vector<double>> values;
    uint64_t draw = 0;
    for (size_t resample = 0; resample < resamples; ++resample) {
        ScoreSums sum;
        for (size_t count = 0; count < images.size(); ++count) {
            sum.add(images[((mixBits(draw++) >> 32) * images.size()) >> 32]);
        }
        for (size_t metric = 0; const double score : sum.scores()) {
            values.at(metric++).push_back(score);
        }
    }
    return values;
}

std::optional<Interval> middleOf(std::vector<double> values, size_t images)
{
    if (images < fewestImagesForInterval) {
        return std::nullopt;
    }
    const auto count = static_cast<double>(images);
    const double reach = criticalT(count - 1) * std::sqrt(count / (count - 1));
    const auto tail = std::max(1L, std::lround(resamples * std::erfc(reach / std::numbers::sqrt2) / 2));
    std::ranges::sort(values);
    return Interval{values[tail - 1], values[resamples - tail]};
}

ByMetric<double> differenceOf(const ScoreSums& one, const ScoreSums& other)
{
    ByMetric<double> differences{};
    std::ranges::transform(one.scores(), other.scores(), differences.begin(), std::minus());
    return differences;
}

ByMetric<double> chancesOfSwapping(std::span<const ScoreSums> one, std::span<const ScoreSums> other,
                                   const ByMetric<double>& seen)
{
    constexpr double rounding = 1e-12;
    ByMetric<double> asLarge{};
    uint64_t draw = 0;
    for (size_t resample = 0; resample < resamples; ++resample) {
        std::array<ScoreSums, 2> sums;
        for (size_t image = 0; image < one.size(); ++image) {
            const size_t side = mixBits(draw++) >> 63;
            sums[side].add(one[image]);
            sums[1 - side].add(other[image]);
        }
        for (size_t metric = 0; const double difference : differenceOf(sums[0], sums[1])) {
            asLarge.at(metric) += std::abs(difference) >= std::abs(seen.at(metric)) - rounding ? 1 : 0;
            ++metric;
        }
    }
    std::ranges::transform(asLarge, asLarge.begin(),
                           [](double count) { return std::min(1.0, (count + 2) / resamples); });
    return asLarge;
}

} // namespace

ByMetric<std::optional<Interval>> bootstrapIntervals(std::span<const ScoreSums> images)
{
    ByMetric<std::optional<Interval>> intervals;
    std::ranges::transform(resampledScores(images), intervals.begin(),
                           [&](const std::vector<double>& values) { return middleOf(values, images.size()); });
    return intervals;
}

ByMetric<Difference> pairedDifferences(std::span<const ScoreSums> one, std::span<const ScoreSums> other)
{
    auto ofOne = resampledScores(one);
    const auto ofOther = resampledScores(other);
    const auto seen = differenceOf(sumOf(one), sumOf(other));
    const auto chances = chancesOfSwapping(one, other, seen);
    ByMetric<Difference> differences;
    for (size_t metric = 0; metric < captionMetrics.size(); ++metric) {
        std::vector<double>& values = ofOne.at(metric);
        std::ranges::transform(values, ofOther.at(metric), values.begin(), std::minus());
        differences.at(metric) = {seen.at(metric), middleOf(values, one.size()), chances.at(metric)};
    }
    return differences;
}

} // namespace cnm::inline metrics
