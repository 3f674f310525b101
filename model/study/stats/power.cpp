#include "study/stats/power.h"

#include "base/table.h"
#include "study/stats/clustered.h"

#include <cmath>

namespace cnm {
namespace {

constexpr double tieShare = 0.3;
constexpr double photoShare = 0.3;
constexpr double raterShare = 0.01;
constexpr double zOfPower = 0.8416;

int pairsOf(int systems)
{
    return std::max(1, systems * (systems - 1) / 2);
}

} // namespace

std::optional<int> votesNeeded(double margin, const StudyDesign& design, int systems)
{
    const double tests = pairsOf(systems) * std::max(1.0, static_cast<double>(design.criteria.size()));
    const double z = criticalT(design.raters > 1 ? 2.0 * design.raters : 1e6, 0.05 / tests) + zOfPower;
    const double allowed = margin * margin / (z * z) / std::max(0.05, 1 - tieShare - (margin * margin));
    const double left = allowed - (design.raters > 1 ? raterShare / design.raters : 0);
    const int overlap = std::min(design.ratersPerItem, design.raters);
    return left > 1e-7 ? std::optional(static_cast<int>(std::ceil((1 + ((overlap - 1) * photoShare)) / left)))
                       : std::nullopt;
}

std::string powerAdvice(double margin, const StudyDesign& design, int systems)
{
    const auto needed = votesNeeded(margin, design, systems);
    const std::string aim = "a lead of " + decimal(100 * margin, 0) + " points (wins less losses)";
    const std::string plan =
        "This design gives " + std::to_string(int64_t{design.raters} * design.itemsPerRater / pairsOf(systems)) + ".";
    return needed ? "Showing " + aim + " four times in five needs about " + std::to_string(*needed) +
                        " votes for each pair. " + plan
                  : "So few raters cannot show " + aim + " with any number of votes.";
}

} // namespace cnm
