#pragma once

#include "train/batches/training_set.h"

#include <span>

namespace cnm::inline train {

/// Makes a sample's one caption a caption about one object: "a man holding a dog on a leash" teaches "a dog on a
/// leash".
struct DescribedObject {
    size_t firstToken = 0;
    size_t noun = 0;        ///< The token that names the object.
    bool isPointed = false; ///< The attention is held on the object up to there, in place of marking its region.
    /// Any box of the photo is the object, and the caption is only its first words, as in "a handbag". People seldom
    /// write about the small things that a user may point at.
    bool isOnAnyBox = false;
};

/// An image and those of its captions that one epoch shows.
struct Sample {
    const TrainingImage* image = nullptr;
    std::vector<const TrainingCaption*> captions;
    std::optional<DescribedObject> focus;
};

/// Draws the captions of one epoch of cross-entropy, and shuffles the images.
std::vector<Sample> planEpoch(const TrainingSet& set, const Recipe& recipe, int epoch);

} // namespace cnm::inline train
