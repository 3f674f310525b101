#include "study/report/report.h"

#include <algorithm>
#include <set>

namespace cnm::inline study {
namespace {

PairResult pairResult(std::span<const Vote> votes, int one, const VoteSet& set)
{
    PairResult pair{set.systems[one], set.systems[votes.front().left + votes.front().right - one]};
    const Clusters clusters(votes);
    std::vector<double> values(votes.size());
    for (const auto& [margin, count, rate] :
         {std::tuple(1, &pair.wins, &pair.winRate), std::tuple(0, &pair.ties, &pair.tieRate),
          std::tuple(-1, &pair.losses, &pair.lossRate)}) {
        std::ranges::transform(votes, values.begin(), [one, wanted = margin](const Vote& vote) {
            return vote.marginFor(one) == wanted ? 1 : 0;
        });
        *count = static_cast<int>(std::ranges::count(values, 1));
        *rate = clusteredRate(clusters, values);
    }
    std::ranges::transform(votes, values.begin(), [one](const Vote& vote) { return vote.marginFor(one); });
    pair.margin = clusteredMargin(clusters, values);
    pair.identical = static_cast<int>(std::ranges::count(votes, true, &Vote::isIdentical));
    return pair;
}

void compareWithCider(std::span<const Vote> votes, const VoteSet& set, CriterionResult& result)
{
    std::vector<Vote> decided;
    std::vector<double> agrees;
    for (const Vote& vote : votes) {
        const auto left = set.cider.find({vote.image, vote.left});
        const auto right = set.cider.find({vote.image, vote.right});
        if (vote.choice != VoteChoice::Tie && left != set.cider.end() && right != set.cider.end() &&
            left->second != right->second) {
            decided.push_back(vote);
            agrees.push_back((left->second > right->second) == (vote.choice == VoteChoice::Left) ? 1 : 0);
        }
    }
    if (!decided.empty()) {
        result.ciderAgreement = clusteredRate(Clusters(decided), agrees);
        result.ciderVotes = static_cast<int>(decided.size());
    }
}

CriterionResult criterionResult(std::span<const Vote> votes, const VoteSet& set)
{
    const Ranking ranking = rankSystems(votes);
    CriterionResult result{.name = set.criteria[votes.front().criterion],
                           .rankingNote = ranking.note,
                           .agreement = agreementOf(votes, set.systems)};
    std::vector<size_t> rankOf(set.systems.size());
    for (const RankedSystem& ranked : ranking.systems) {
        rankOf[ranked.system] = result.ranking.size();
        result.ranking.emplace_back(set.systems[ranked.system], ranked.strength);
    }
    std::map<std::pair<size_t, size_t>, std::vector<Vote>> byPair;
    for (const Vote& vote : votes) {
        byPair[std::minmax(rankOf[vote.left], rankOf[vote.right])].push_back(vote);
    }
    for (const auto& [ranks, ofPair] : byPair) {
        result.pairs.push_back(pairResult(ofPair, ranking.systems[ranks.first].system, set));
    }
    compareWithCider(votes, set, result);
    return result;
}

/// By items, since a rater's votes on one item go together.
RaterResult raterResult(const std::vector<Vote>& votes, RaterResult result)
{
    std::map<std::tuple<int, int, int>, std::pair<int, float>> items;
    for (const Vote& vote : votes) {
        auto& [lean, seconds] = items[{vote.image, vote.left, vote.right}];
        lean += vote.marginFor(vote.left);
        seconds = std::max(seconds, vote.seconds);
    }
    std::vector<double> times;
    for (const auto& [item, found] : items) {
        result.lefts += found.first > 0 ? 1 : 0;
        result.rights += found.first < 0 ? 1 : 0;
        if (found.second > 0) {
            times.push_back(found.second);
        }
    }
    std::ranges::sort(times);
    result.votes = static_cast<int>(votes.size());
    result.sideP = signTestPValue(result.lefts, result.lefts + result.rights);
    result.medianSeconds =
        times.empty() ? std::nullopt : std::optional((times[times.size() / 2] + times[(times.size() - 1) / 2]) / 2);
    return result;
}

void correctForMultipleTests(StudyReport& report)
{
    std::vector<PairResult*> pairs;
    std::vector<double> pValues;
    for (CriterionResult& criterion : report.criteria) {
        for (PairResult& pair : criterion.pairs) {
            pairs.push_back(&pair);
            pValues.push_back(pair.margin.p);
        }
    }
    for (size_t index = 0; const double adjusted : holmAdjusted(pValues)) {
        pairs[index++]->adjustedP = adjusted;
    }
}

} // namespace

StudyReport reportOnVotes(const VoteSet& set)
{
    StudyReport report{set.title + (set.isSimulated ? " (simulated votes, not people's)" : ""), set.isSimulated,
                       set.procedure, set.notes};
    const auto conductOf = [&](int rater) {
        return set.conduct.contains(rater) ? set.conduct.at(rater) : RaterConduct();
    };
    std::map<int, std::vector<Vote>> byCriterion;
    std::vector<std::vector<Vote>> byRater(set.raters.size());
    std::set<int> images;
    std::set<int> raters;
    for (const Vote& vote : set.votes) {
        if (!vote.isIdentical) {
            byRater[vote.rater].push_back(vote);
        }
        if (!conductOf(vote.rater).isExcluded) {
            byCriterion[vote.criterion].push_back(vote);
            images.insert(vote.image);
            raters.insert(vote.rater);
            ++report.votes;
        }
    }
    report.images = static_cast<int>(images.size());
    report.countedRaters = static_cast<int>(raters.size());
    for (const auto& [criterion, votes] : byCriterion) {
        report.criteria.push_back(criterionResult(votes, set));
    }
    correctForMultipleTests(report);
    for (int rater = 0; rater < set.raters.size(); ++rater) {
        if (const RaterConduct conduct = conductOf(rater);
            !byRater[rater].empty() || conduct.checks + conduct.skipped > 0) {
            report.raters.push_back(raterResult(byRater[rater], {set.raters[rater], conduct}));
        }
    }
    return report;
}

} // namespace cnm::inline study
