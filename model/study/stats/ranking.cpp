#include "study/stats/ranking.h"

#include <Eigen/LU>

#include <algorithm>
#include <cmath>

namespace cnm::inline study {
namespace {

/// Whether a chain of links leads from every system to every other.
bool reachesAll(size_t count, const auto& isLinked)
{
    for (const bool forwards : {true, false}) {
        std::vector<size_t> reached{0};
        for (size_t next = 0; next < reached.size(); ++next) {
            for (size_t other = 0; other < count; ++other) {
                if ((forwards ? isLinked(reached[next], other) : isLinked(other, reached[next])) &&
                    std::ranges::count(reached, other) == 0) {
                    reached.push_back(other);
                }
            }
        }
        if (reached.size() < count) {
            return false;
        }
    }
    return true;
}

double chanceOfWin(double lead)
{
    return 1 / (1 + std::exp(-lead));
}

struct Fit {
    Eigen::VectorXd strengths;
    Eigen::MatrixXd covariance; ///< The model's own, for strengths with a mean of 0.
};

/// Newton's method. wins(a, b) is how often a beat b.
Fit fit(const Eigen::MatrixXd& wins)
{
    const Eigen::Index count = wins.rows();
    // The likelihood does not change when all strengths rise together. This term fixes their mean.
    const double anchor = 1 / static_cast<double>(count);
    Fit result{Eigen::VectorXd::Zero(count), {}};
    for (int round = 0; round < 200; ++round) {
        Eigen::MatrixXd curvature = Eigen::MatrixXd::Constant(count, count, anchor);
        Eigen::VectorXd slope = Eigen::VectorXd::Zero(count);
        for (Eigen::Index one = 0; one < count; ++one) {
            for (Eigen::Index other = 0; other < count; ++other) {
                const double games = one == other ? 0 : wins(one, other) + wins(other, one);
                const double chance = chanceOfWin(result.strengths[one] - result.strengths[other]);
                slope[one] += one == other ? 0 : wins(one, other) - (games * chance);
                curvature(one, one) += games * chance * (1 - chance);
                curvature(one, other) -= games * chance * (1 - chance);
            }
        }
        result.covariance = curvature.inverse().array() - anchor;
        const Eigen::VectorXd step = result.covariance * slope;
        const double longest = step.cwiseAbs().maxCoeff();
        result.strengths += step / std::max(1.0, longest);
        if (longest < 1e-10) {
            break;
        }
    }
    return result;
}

} // namespace

Ranking rankSystems(std::span<const Vote> votes)
{
    std::map<int, size_t> places;
    for (const Vote& vote : votes) {
        places.emplace(vote.left, places.size());
        places.emplace(vote.right, places.size());
    }
    if (places.empty()) {
        return {};
    }
    const auto shareOfLeft = [](const Vote& vote) { return (1 + vote.marginFor(vote.left)) / 2.0; };
    Eigen::MatrixXd wins = Eigen::MatrixXd::Zero(std::ssize(places), std::ssize(places));
    std::vector<std::pair<size_t, size_t>> sides;
    for (const Vote& vote : votes) {
        const auto [left, right] = sides.emplace_back(places[vote.left], places[vote.right]);
        wins(left, right) += shareOfLeft(vote);
        wins(right, left) += 1 - shareOfLeft(vote);
    }

    Ranking ranking;
    if (!reachesAll(places.size(), [&](size_t one, size_t other) { return wins(one, other) > 0; })) {
        ranking.note =
            reachesAll(places.size(), [&](size_t one, size_t other) { return wins(one, other) + wins(other, one) > 0; })
                ? "Some systems won every vote against the rest, so one tie was added to each pair to keep the "
                  "strengths finite."
                : "Some groups of systems were never compared, so their order against each other means nothing. One "
                  "tie was added to each pair.";
        wins.array() += 0.5;
    }

    const auto [strengths, covariance] = fit(wins);
    const Clusters clusters(votes);
    std::vector<double> influences(votes.size());
    for (const auto& [system, place] : places) {
        for (size_t index = 0; index < votes.size(); ++index) {
            const auto [left, right] = sides[index];
            influences[index] = (covariance(place, left) - covariance(place, right)) *
                                (shareOfLeft(votes[index]) - chanceOfWin(strengths[left] - strengths[right]));
        }
        Variance variance = clusters.varianceOf(influences);
        if (variance.degrees == 0 || (!ranking.note.empty() && variance.value < covariance(place, place))) {
            variance = {covariance(place, place), 1e6};
        }
        const double reach = criticalT(variance.degrees) * std::sqrt(variance.value);
        ranking.systems.push_back({system, {strengths[place], {strengths[place] - reach, strengths[place] + reach}}});
    }
    std::ranges::stable_sort(ranking.systems, std::greater(),
                             [](const RankedSystem& one) { return std::round(one.strength.value * 1e9); });
    return ranking;
}

} // namespace cnm::inline study
