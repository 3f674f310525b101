#include "study/stats/clustered.h"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace cnm::inline study {
namespace {

constexpr double negligible = 1e-18;

struct Mean {
    double value = 0;
    Variance variance;
};

Mean meanOf(const Clusters& clusters, std::span<const double> values)
{
    const auto count = static_cast<double>(values.size());
    const double mean = std::reduce(values.begin(), values.end()) / count;
    std::vector<double> influences(values.size());
    std::ranges::transform(values, influences.begin(), [&](double value) { return (value - mean) / count; });
    return {mean, clusters.varianceOf(influences)};
}

Margin withTTest(const Mean& mean, const Clusters& clusters)
{
    const auto [value, variance] = mean;
    if (variance.degrees == 0) {
        const int count = clusters.independentCount();
        return {{value, {value, value}}, std::nullopt, std::abs(value) < 1e-9 ? 1 : signTestPValue(count, count)};
    }
    const double error = std::sqrt(variance.value);
    const double reach = criticalT(variance.degrees) * error;
    return {{value, {value - reach, value + reach}},
            error,
            fTestPValue(value * value / variance.value, 1, variance.degrees)};
}

} // namespace

void Clusters::Grouping::add(int64_t key)
{
    groupOfVote.push_back(groups.emplace(key, count).first->second);
    count = static_cast<int>(groups.size());
}

double Clusters::Grouping::variance(std::span<const double> influences) const
{
    std::vector<double> sums(count);
    for (size_t vote = 0; vote < influences.size(); ++vote) {
        sums[groupOfVote[vote]] += influences[vote];
    }
    return count < 2 ? 0 : std::inner_product(sums.begin(), sums.end(), sums.begin(), 0.0) * count / (count - 1);
}

Variance Clusters::varianceOf(std::span<const double> influences) const
{
    const double byPhoto = m_photos.variance(influences);
    const double byRater = m_raters.variance(influences);
    const bool isTwoWay = m_photos.count > 1 && m_raters.count > 1;
    const double value = std::max({isTwoWay ? byPhoto + byRater - m_both.variance(influences) : 0, byPhoto, byRater});
    if (value < negligible) {
        return {};
    }
    const double uncertainty =
        (byPhoto * byPhoto / std::max(1, m_photos.count - 1)) + (byRater * byRater / std::max(1, m_raters.count - 1));
    const int fewest = isTwoWay ? std::min(m_photos.count, m_raters.count) : std::max(m_photos.count, m_raters.count);
    return {value, std::max(value * value / uncertainty, fewest - 1.0)};
}

int Clusters::independentCount() const
{
    return m_photos.count > 1 ? m_photos.count : m_raters.count;
}

Estimate clusteredRate(const Clusters& clusters, std::span<const double> values)
{
    const auto [rate, variance] = meanOf(clusters, values);
    if (variance.degrees == 0) {
        return {rate, wilsonInterval(rate, clusters.independentCount())};
    }
    return {rate, wilsonInterval(rate, rate * (1 - rate) / variance.value, criticalT(variance.degrees))};
}

Margin clusteredMargin(const Clusters& clusters, std::span<const double> values)
{
    const auto [mean, variance] = meanOf(clusters, values);
    if (variance.degrees == 0) {
        // The most that could differ from what was seen, each of which could go either way.
        const int count = clusters.independentCount();
        const double unseen = wilsonInterval(0, count).high;
        return {{mean, {std::lerp(mean, -1.0, unseen), std::lerp(mean, 1.0, unseen)}},
                std::nullopt,
                std::abs(mean) < 1e-9 ? 1 : signTestPValue(count, count)};
    }
    Margin margin = withTTest({mean, variance}, clusters);
    margin.interval = {std::max(-1.0, margin.interval.low), std::min(1.0, margin.interval.high)};
    return margin;
}

Margin clusteredEstimate(const Clusters& clusters, double estimate, std::span<const double> influences)
{
    return withTTest({estimate, clusters.varianceOf(influences)}, clusters);
}

Margin clusteredMean(const Clusters& clusters, std::span<const double> values)
{
    return withTTest(meanOf(clusters, values), clusters);
}

std::vector<double> holmAdjusted(const std::vector<double>& pValues)
{
    std::vector<size_t> order(pValues.size());
    std::iota(order.begin(), order.end(), 0);
    std::ranges::sort(order, {}, [&](size_t index) { return pValues[index]; });
    std::vector<double> adjusted(pValues.size());
    double highest = 0;
    for (size_t left = order.size(); const size_t index : order) {
        highest = std::max(highest, std::min(1.0, static_cast<double>(left--) * pValues[index]));
        adjusted[index] = highest;
    }
    return adjusted;
}

} // namespace cnm::inline study
