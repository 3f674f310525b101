#pragma once

#include "net/caption/region_batch.h"
#include "train/training_set.h"

#include <span>

namespace cnm {

/// An image and those of its captions that one epoch shows.
struct Sample {
    const TrainingImage* image = nullptr;
    std::vector<const TrainingCaption*> captions;
};

/// Draws the captions of one epoch of cross-entropy, and shuffles the images.
std::vector<Sample> planEpoch(const TrainingSet& set, const Recipe& recipe, int epoch);

/// Captions are rows, longest first, so the rows still running at any position are the first ones. "By token" tensors
/// hold position 0 of all rows, then position 1 of those that have one, and so on, without padding.
struct Batch {
    RegionBatch photos;
    Tensor photoOfRow;
    Tensor unmuted; ///< [rows, 4]
    std::vector<int64_t> rowsAtPosition;
    Tensor previousWords; ///< By token.
    Tensor words;         ///< By token.
    Tensor modules;       ///< By token: the module for the word's part of speech.
    Tensor isReference;   ///< By token: 1 in a true caption, and 0 in one that the model drew.
    Tensor advantages;    ///< By token: 0 in a true caption.
    Tensor imposed;       ///< [tokens, 4]
    Tensor namedRegions;  ///< [tokens, regions]: 1 for the visible regions that the word names.

    [[nodiscard]] Batch to(at::Device device) const;
};

/// Without the edits of modules that the variant cannot take.
EditSettings possibleEdits(EditSettings edits, const Architecture& architecture);

/// Lays out the samples, with random edits drawn from `seed`.
Batch makeBatch(std::span<const Sample> samples, const TrainingSet& set, const EditSettings& edits, uint64_t seed);

/// Each caption with its own content words in place of a photo.
Batch makeRebuildingBatch(std::span<const Sample> samples);

} // namespace cnm
