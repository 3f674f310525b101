#include "study/simulation.h"

#include "study/assignment.h"

#include <cmath>
#include <random>

namespace cnm::inline study {

double Simulation::trueWinRate(int one, int other) const
{
    const double variance = (2 * photoDeviation * photoDeviation) + (2 * raterDeviation * raterDeviation) +
                            (noiseDeviation * noiseDeviation);
    return std::erfc((tieReach - qualities.at(one) + qualities.at(other)) / std::sqrt(2 * variance)) / 2;
}

VoteSet simulateVotes(const Simulation& simulation)
{
    StudyDesign design = simulation.design;
    design.practiceItems = 0;
    design.attentionChecks = 0;
    requireSound(design);
    const size_t systems = simulation.qualities.size();
    VoteSet set{.title = "Example", .isSimulated = true};
    std::vector<std::string> names;
    while (names.size() < systems) {
        set.systems.indexOf(names.emplace_back(std::string("Simulated ") + static_cast<char>('A' + names.size())));
    }
    const CaptionsByPhoto captions(std::min(simulation.photos, photosWanted(design, static_cast<int>(systems))), names);

    std::mt19937_64 random(design.seed);
    const auto normals = [&](size_t count, double deviation) {
        std::vector<double> values(count);
        std::ranges::generate(values, [&] { return deviation * std::normal_distribution()(random); });
        return values;
    };
    const std::vector<double> luck = normals(captions.size() * systems, simulation.photoDeviation);
    for (const std::vector<StudyItem>& items : assignItems(design, captions)) {
        const int rater = set.raters.indexOf("simulated-" + std::to_string(set.raters.size() + 1));
        const std::vector<double> taste = normals(systems, simulation.raterDeviation);
        for (const StudyItem& item : items) {
            const auto appeal = [&](int system) {
                return simulation.qualities[system] + luck[(item.photo * systems) + system] + taste[system];
            };
            const int image = set.images.indexOf("photo-" + std::to_string(item.photo + 1));
            for (const Criterion& criterion : design.criteria) {
                const double lead =
                    appeal(item.left) - appeal(item.right) + normals(1, simulation.noiseDeviation).front();
                const VoteChoice winner = lead > 0 ? VoteChoice::Left : VoteChoice::Right;
                set.votes.push_back({rater, image, set.criteria.indexOf(criterion.name), item.left, item.right,
                                     std::abs(lead) < simulation.tieReach ? VoteChoice::Tie : winner});
            }
        }
    }
    return set;
}

} // namespace cnm::inline study
