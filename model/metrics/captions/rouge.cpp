#include "metrics/captions/rouge.h"

#include <algorithm>
#include <utility>

namespace cnm::inline metrics {
namespace {

constexpr double recallWeight = 1.2 * 1.2;

double longestCommonSubsequence(const Words& one, const Words& other)
{
    std::vector<int> lengths(other.size() + 1);
    for (const std::string& word : one) {
        int diagonal = 0;
        for (size_t index = 1; index <= other.size(); ++index) {
            const int best = word == other[index - 1] ? diagonal + 1 : std::max(lengths[index], lengths[index - 1]);
            diagonal = std::exchange(lengths[index], best);
        }
    }
    return lengths.back();
}

} // namespace

double rougeL(const Words& candidate, const std::vector<Words>& references)
{
    double precision = 0;
    double recall = 0;
    for (const Words& reference : references) {
        if (const double common = longestCommonSubsequence(candidate, reference); common > 0) {
            precision = std::max(precision, common / static_cast<double>(candidate.size()));
            recall = std::max(recall, common / static_cast<double>(reference.size()));
        }
    }
    return precision == 0 ? 0 : (1 + recallWeight) * precision * recall / (recall + (recallWeight * precision));
}

} // namespace cnm::inline metrics
