#include "study/report/photo_results.h"

#include <algorithm>

namespace cnm::inline study {
namespace {

/// By photo, criterion and two systems, which are the same for a score: each answer, from 0 to 1.
using Answers = std::map<std::array<int, 4>, std::vector<double>>;

void addDisagreement(Answers answers, std::map<int, PhotoResult>& results)
{
    std::map<int, std::pair<double, double>> sums;
    for (auto& [key, values] : answers) {
        std::ranges::sort(values);
        auto& [distance, pairs] = sums[key[0]];
        double below = 0;
        for (int rank = 0; const double value : values) {
            distance += (rank * value) - below;
            pairs += rank++;
            below += value;
        }
    }
    for (const auto& [photo, sum] : sums) {
        results[photo].disagreement = sum.second > 0 ? std::optional(sum.first / sum.second) : std::nullopt;
    }
}

void addErrors(const VoteSet& set, std::map<int, PhotoResult>& results)
{
    for (const ErrorCheck& check : set.errorChecks) {
        if (set.counts(check.rater)) {
            PhotoResult& result = results[check.image];
            std::ranges::for_each(check.words, [&](int word) { ++result.marks[{check.system, word}]; });
            std::ranges::for_each(check.tags, [&](int tag) { ++result.tags[{check.system, tag}]; });
        }
    }
}

} // namespace

std::map<int, PhotoResult> photoResultsOf(const VoteSet& set, std::optional<int> criterion)
{
    const auto isWanted = [&](const auto& answer) {
        return set.counts(answer.rater) && criterion.value_or(answer.criterion) == answer.criterion;
    };
    std::map<int, PhotoResult> results;
    Answers answers;
    for (const Vote& vote : set.votes) {
        if (isWanted(vote)) {
            const auto [one, other] = std::minmax(vote.left, vote.right);
            ++results[vote.image].votes[{vote.criterion, one, other}].at(1 - vote.marginFor(one));
            answers[{vote.image, vote.criterion, one, other}].push_back((1 + vote.marginFor(one)) / 2.0);
        }
    }
    std::map<int, std::pair<double, double>> ranges;
    for (const RatedScore& score : set.scores) {
        auto& range = ranges.try_emplace(score.criterion, score.value, score.value).first->second;
        range = {std::min(range.first, score.value), std::max(range.second, score.value)};
    }
    for (const RatedScore& score : set.scores) {
        if (isWanted(score)) {
            const auto [low, high] = ranges.at(score.criterion);
            results[score.image].scores[{score.criterion, score.system}].push_back(score.value);
            answers[{score.image, score.criterion, score.system, score.system}].push_back(
                high > low ? (score.value - low) / (high - low) : 0);
        }
    }
    addDisagreement(std::move(answers), results);
    addErrors(set, results);
    return results;
}

} // namespace cnm::inline study
