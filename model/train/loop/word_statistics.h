#pragma once

#include "captioner/model.h"
#include "train/batches/training_set.h"

/// What is measured, not learned, of a model that reads its words from regions.
namespace cnm::inline train {

/// Sets the axes along which regions and words are matched.
void measureAxes(const Model& model, const TrainingSet& set);

/// Gives the words from `first` on their text vectors, their modules and their first biases. The axes must be set.
void describeWords(const Model& model, const TrainingSet& set, WordId first);

} // namespace cnm::inline train
