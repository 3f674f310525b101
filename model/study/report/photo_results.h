#pragma once

#include "study/votes.h"

#include <optional>

namespace cnm::inline study {

/// What the counted raters said of one photo.
struct PhotoResult {
    /// By criterion and two systems, of which the first has the lower number: its wins, the ties, and its losses.
    std::map<std::array<int, 3>, std::array<int, 3>> votes;
    std::map<std::pair<int, int>, std::vector<double>> scores; ///< By criterion and system.
    std::map<std::pair<int, int>, int> marks;                  ///< By system and word, like the tags.
    std::map<std::pair<int, int>, int> tags;
    /// How far apart two raters' answers to the same question are on average, where 1 is opposite sides, or the ends
    /// of the scores given. Absent if no question had two raters.
    std::optional<double> disagreement;
};

/// By photo, on one criterion or on all.
std::map<int, PhotoResult> photoResultsOf(const VoteSet& set, std::optional<int> criterion = {});

} // namespace cnm::inline study
