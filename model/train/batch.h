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

/// One epoch in its order. It depends only on the recipe and the epoch's number, so a resumed run sees the same.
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
};

/// Lays out the samples, with random edits drawn from `seed`.
Batch makeBatch(std::span<const Sample> samples, const TrainingSet& set, const EditSettings& edits, uint64_t seed,
                at::Device device);

} // namespace cnm
