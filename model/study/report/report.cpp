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
        result.ranking.emplace_back(set.systems[ranked.system], Margin{ranked.strength, 0.0});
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

std::optional<double> medianOf(std::vector<double> values)
{
    std::erase(values, 0);
    std::ranges::sort(values);
    return values.empty() ? std::nullopt
                          : std::optional((values[values.size() / 2] + values[(values.size() - 1) / 2]) / 2);
}

struct RaterAnswers {
    std::vector<const Vote*> votes;
    std::vector<const RatedScore*> scores;
};

constexpr int fewestToJudgeBy = 10;

bool givesOneScore(const std::vector<const RatedScore*>& scores)
{
    std::map<int, std::set<double>> byCriterion;
    std::ranges::for_each(scores, [&](const RatedScore* score) { byCriterion[score->criterion].insert(score->value); });
    return !scores.empty() && scores.size() >= fewestToJudgeBy * byCriterion.size() &&
           std::ranges::all_of(byCriterion, [](const auto& entry) { return entry.second.size() == 1; });
}

/// By items, since a rater's votes on one item go together.
RaterResult raterResult(const RaterAnswers& answers, RaterResult result)
{
    std::map<std::tuple<int, int, int>, std::pair<int, double>> items;
    for (const Vote* vote : answers.votes) {
        auto& [lean, seconds] = items[{vote->image, vote->left, vote->right}];
        lean += vote->marginFor(vote->left);
        seconds = std::max<double>(seconds, vote->seconds);
    }
    for (const RatedScore* score : answers.scores) {
        items[{score->image, score->system, 0}].second = score->seconds;
    }
    std::vector<double> times;
    for (const auto& [item, found] : items) {
        result.lefts += found.first > 0 ? 1 : 0;
        result.rights += found.first < 0 ? 1 : 0;
        times.push_back(found.second);
    }
    const int sided = result.lefts + result.rights;
    result.votes = static_cast<int>(answers.votes.size() + answers.scores.size());
    result.sideP = signTestPValue(result.lefts, sided);
    result.medianSeconds = medianOf(times);
    for (const auto& [holds, flag] :
         {std::pair(result.sideP < 0.001 && std::max(result.lefts, result.rights) >= 0.8 * sided,
                    "nearly always chose one side"),
          std::pair(givesOneScore(answers.scores) ||
                        (sided == 0 && !answers.votes.empty() && items.size() >= 2UL * fewestToJudgeBy),
                    "always gave the same answer"),
          std::pair(result.medianSeconds.value_or(1) < 1, "took under a second an item"),
          std::pair(result.conduct.failedChecks > 0, "failed an attention check")}) {
        if (holds) {
            result.flags.emplace_back(flag);
        }
    }
    return result;
}

void correctForMultipleTests(StudyReport& report)
{
    std::vector<double*> targets;
    std::vector<double> pValues;
    for (CriterionResult& criterion : report.criteria) {
        for (PairResult& pair : criterion.pairs) {
            targets.push_back(&pair.adjustedP);
            pValues.push_back(pair.margin.p);
        }
        for (ScoreDifference& pair : criterion.differences) {
            targets.push_back(&pair.adjustedP);
            pValues.push_back(pair.difference.p);
        }
    }
    for (size_t index = 0; const double adjusted : holmAdjusted(pValues)) {
        *targets[index++] = adjusted;
    }
}

void orderSystems(StudyReport& report, const VoteSet& set)
{
    std::map<std::string, std::pair<double, int>> sums;
    for (const CriterionResult& criterion : report.criteria) {
        for (const auto& [system, estimate] : criterion.ranking) {
            sums[system] = {sums[system].first + estimate.value, sums[system].second + 1};
        }
    }
    for (int system = 0; system < set.systems.size(); ++system) {
        report.colourOfSystem[set.systems[system]] = system;
        if (sums.contains(set.systems[system])) {
            report.systems.push_back(set.systems[system]);
        }
    }
    std::ranges::stable_sort(report.systems, std::greater(),
                             [&](const std::string& system) { return sums[system].first / sums[system].second; });
}

} // namespace

StudyReport reportOnVotes(const VoteSet& set)
{
    StudyReport report{set.title + (set.isSimulated ? " (simulated votes, not people's)" : ""), set.isSimulated,
                       set.procedure, set.notes};
    const auto conductOf = [&](int rater) {
        return set.conduct.contains(rater) ? set.conduct.at(rater) : RaterConduct();
    };
    std::map<int, std::vector<Vote>> votes;
    std::map<int, std::vector<RatedScore>> scores;
    std::vector<RaterAnswers> byRater(set.raters.size());
    std::set<int> images;
    std::set<int> raters;
    const auto sort = [&](const auto& answer, auto& ofRater, auto& byCriterion) {
        if (!answer.isIdentical) {
            ofRater.push_back(&answer);
        }
        if (set.counts(answer.rater)) {
            byCriterion[answer.criterion].push_back(answer);
            images.insert(answer.image);
            raters.insert(answer.rater);
            ++report.votes;
        }
    };
    std::ranges::for_each(set.votes, [&](const Vote& vote) { sort(vote, byRater[vote.rater].votes, votes); });
    std::ranges::for_each(set.scores,
                          [&](const RatedScore& score) { sort(score, byRater[score.rater].scores, scores); });
    report.images = static_cast<int>(images.size());
    report.countedRaters = static_cast<int>(raters.size());
    for (const auto& [criterion, ofCriterion] : votes) {
        report.criteria.push_back(criterionResult(ofCriterion, set));
    }
    for (const auto& [criterion, ofCriterion] : scores) {
        report.criteria.push_back(criterionResultOf(ofCriterion, set));
    }
    correctForMultipleTests(report);
    orderSystems(report, set);
    report.errorTags = set.errorTags;
    report.errors = errorsOf(set, report.systems);
    for (int rater = 0; rater < set.raters.size(); ++rater) {
        if (const RaterConduct conduct = conductOf(rater);
            !byRater[rater].votes.empty() || !byRater[rater].scores.empty() || conduct.checks + conduct.skipped > 0) {
            report.raters.push_back(raterResult(byRater[rater], {set.raters[rater], conduct}));
        }
    }
    return report;
}

} // namespace cnm::inline study
