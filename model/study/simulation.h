#pragma once

#include "study/design.h"
#include "study/votes.h"

namespace cnm::inline study {

/// Raters who see a system's quality through the luck of each photo, a taste of their own, and noise. All are normal.
struct Simulation {
    StudyDesign design = paperDesign(3);
    std::vector<double> qualities{0, 0.35, 0.55};
    size_t photos = SIZE_MAX; ///< At most.
    double photoDeviation = 0.7;
    double raterDeviation = 0.15;
    double noiseDeviation = 1;
    double tieReach = 0.5; ///< A smaller difference is called a tie.

    /// The share of all possible votes in which `one` beats `other`.
    [[nodiscard]] double trueWinRate(int one, int other) const;
};

/// Through the real assignment of items, from the design's seed. The result is marked as simulated.
VoteSet simulateVotes(const Simulation& simulation);

} // namespace cnm::inline study
