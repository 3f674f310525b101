#pragma once

#include "captioner/model.h"
#include "train/batches/training_set.h"

namespace cnm::inline train {

/// What a model that is trained on this cache reads.
ModelInput inputOf(const FeatureCache& features);

/// Random weights, with the statistics of the set's features.
Model newModel(const Recipe& recipe, const TrainingSet& set, at::Device device);

/// A copy of `base` for fine-tuning, grown to the set's vocabulary, which must begin with its own. The recipe's model
/// must be settingsForFineTuning(), but may have another attention type, whose own parts start from nothing.
Model grownModel(const Model& base, const Recipe& recipe, const TrainingSet& set, at::Device device);

/// The settings of `base`, which came from `file`, with what the recipe's file says about its name, its search, its
/// regions and its attention. Any other change to its shape is an error. Added words leave its own where they are.
ModelSettings settingsForFineTuning(const Model& base, const Recipe& recipe, const std::string& attention,
                                    const Path& file);

/// Throws unless the model reads the kind of features that the cache holds.
void requireReadable(const Model& model, const FeatureCache& features);

} // namespace cnm::inline train
