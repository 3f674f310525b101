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

} // namespace

Clusters::Clusters(std::span<const Vote> votes)
{
    const auto group = [&](const auto& keyOf) {
        Grouping grouping;
        std::unordered_map<int64_t, int> groups;
        for (const Vote& vote : votes) {
            grouping.groupOfVote.push_back(groups.emplace(keyOf(vote), static_cast<int>(groups.size())).first->second);
        }
        grouping.count = static_cast<int>(groups.size());
        return grouping;
    };
    m_photos = group([](const Vote& vote) { return vote.image; });
    m_raters = group([](const Vote& vote) { return vote.rater; });
    m_both = group([](const Vote& vote) { return (int64_t{vote.image} << 32) + vote.rater; });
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
    const double error = std::sqrt(variance.value);
    const double reach = criticalT(variance.degrees) * error;
    return {{mean, {std::max(-1.0, mean - reach), std::min(1.0, mean + reach)}},
            error,
            fTestPValue(mean * mean / variance.value, 1, variance.degrees)};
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
