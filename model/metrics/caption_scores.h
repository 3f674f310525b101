#pragma once

#include "metrics/bleu.h"

namespace cnm {

/// One candidate and at least one reference for each image.
struct CaptionSet {
    std::vector<Words> candidates;
    std::vector<std::vector<Words>> references;
};

/// On coco-caption's raw scale.
struct CaptionScores {
    std::array<double, Bleu::maxOrder> bleu{};
    double rougeL = 0;
    double ciderD = 0; ///< With document frequencies from the set itself.
};

CaptionScores scoreCaptions(const CaptionSet& captions);

} // namespace cnm
