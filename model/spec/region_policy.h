#pragma once

namespace cnm::inline spec {

/// Which candidate regions a model reads.
struct RegionPolicy {
    double minScore = 0.7; ///< The detector's confidence.
    int maxObjects = 11;
    int maxBackgrounds = 4; ///< Areas that the objects leave mostly uncovered.

    void fields(const auto& visit)
    {
        visit("min_score", minScore, 0.5, 1);
        visit("max_objects", maxObjects, 0, 20);
        visit("max_backgrounds", maxBackgrounds, 0, 6);
    }
};

} // namespace cnm::inline spec
