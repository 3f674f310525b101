#include "study/stats/agreement.h"

#include <array>
#include <numeric>
#include <set>

namespace cnm::inline study {
namespace {

using Counts = std::array<double, 3>;
using Coincidences = std::array<Counts, 3>;

std::optional<double> alphaOf(const Coincidences& together, const Counts& totals, const auto& distance)
{
    const double all = std::reduce(totals.begin(), totals.end());
    double observed = 0;
    double expected = 0;
    for (size_t one = 0; one < 3; ++one) {
        for (size_t other = one + 1; other < 3; ++other) {
            observed += together[one][other] * distance(one, other);
            expected += totals[one] * totals[other] * distance(one, other) / (all - 1);
        }
    }
    return expected > 0 ? std::optional(1 - (observed / expected)) : std::nullopt;
}

} // namespace

RaterAgreement agreementOf(std::span<const Vote> votes, const NameIndex& systems)
{
    std::map<std::tuple<int, int, int>, std::map<int, int>> items;
    std::set<int> raters;
    for (const Vote& vote : votes) {
        if (!vote.isIdentical) {
            const int first = systems[vote.left] < systems[vote.right] ? vote.left : vote.right;
            items[{vote.image, first, vote.left + vote.right - first}][vote.rater] = vote.marginFor(first) + 1;
            raters.insert(vote.rater);
        }
    }
    RaterAgreement agreement;
    Coincidences together{};
    Counts totals{};
    for (const auto& [item, byRater] : items) {
        if (byRater.size() < 2) {
            continue;
        }
        ++agreement.items;
        Counts counts{};
        for (const auto& [rater, value] : byRater) {
            ++counts.at(value);
        }
        for (size_t one = 0; one < 3; ++one) {
            totals[one] += counts[one];
            for (size_t other = one + 1; other < 3; ++other) {
                together[one][other] += counts[one] * counts[other] / static_cast<double>(byRater.size() - 1);
            }
        }
    }
    if (agreement.items == 0) {
        agreement.whyUndefined = raters.size() == 1 ? "there is a single rater" : "no item was judged by two raters";
        return agreement;
    }
    agreement.nominal = alphaOf(together, totals, [](size_t, size_t) { return 1.0; });
    agreement.ordinal = alphaOf(together, totals, [&](size_t one, size_t other) {
        const double between = ((totals[one] + totals[other]) / 2) + (other - one == 2 ? totals[1] : 0);
        return between * between;
    });
    agreement.whyUndefined =
        agreement.nominal ? "" : "all raters gave one and the same answer throughout, so chance would agree as well";
    return agreement;
}

RaterAgreement agreementOf(std::span<const RatedScore> scores)
{
    struct Sums {
        double count = 0;
        double mean = 0;
        double squares = 0; ///< About the mean.

        void add(double value)
        {
            const double before = value - mean;
            mean += before / ++count;
            squares += before * (value - mean);
        }
    };
    std::map<std::pair<int, int>, Sums> items;
    std::set<int> raters;
    for (const RatedScore& score : scores) {
        if (!score.isIdentical) {
            items[{score.image, score.system}].add(score.value);
            raters.insert(score.rater);
        }
    }
    std::erase_if(items, [](const auto& item) { return item.second.count < 2; });
    Sums all;
    for (const RatedScore& score : scores) {
        if (!score.isIdentical && items.contains({score.image, score.system})) {
            all.add(score.value);
        }
    }
    RaterAgreement agreement{.items = static_cast<int>(items.size())};
    if (items.empty()) {
        agreement.whyUndefined = raters.size() == 1 ? "there is a single rater" : "no caption was scored by two raters";
    } else if (all.squares <= 0) {
        agreement.whyUndefined = "all raters gave one and the same score throughout, so chance would agree as well";
    } else {
        double within = 0;
        for (const auto& [item, sums] : items) {
            within += sums.count * sums.squares / (sums.count - 1);
        }
        agreement.interval = 1 - (within / (all.count * all.squares / (all.count - 1)));
    }
    return agreement;
}

} // namespace cnm::inline study
