#pragma once

#include "net/workers.h"
#include "text/tagger.h"
#include "text/vocabulary.h"
#include "trace/module.h"
#include "train/coco.h"
#include "train/feature_cache.h"
#include "train/recipe.h"

namespace cnm {

/// One target of a caption; the end of the caption is one too.
struct Token {
    WordId word = Vocabulary::boundary;
    Module module = Module::Function;
    int64_t namedClass = 0; ///< The object class that the word names, or 0.
};

struct TrainingCaption {
    std::vector<Token> tokens;
    double consensus = 0;           ///< CIDEr-D against the image's other captions.
    std::optional<float> advantage; ///< Only for a caption that the model drew: its reward over the baseline.
};

struct TrainingImage {
    RegionSet photo; ///< Without tensors if the image has no cached features.
    std::vector<TrainingCaption> captions;
    std::vector<size_t> lenders; ///< For an image without features: the most similar images that have them.

    [[nodiscard]] bool hasFeatures() const { return photo.features.defined(); }
};

struct TrainingSet {
    std::vector<TrainingImage> images;
    Vocabulary vocabulary;
    int64_t featureWidth = 0;
};

std::vector<Token> tokensOf(const Words& words, const Vocabulary& vocabulary, const Tagger& tagger, size_t maxWords);

/// Tokenises and tags the captions, and pairs them with their regions.
TrainingSet makeTrainingSet(const DataSet& data, const RegionsById& features, const Tagger& tagger,
                            const Recipe& recipe, const Workers& workers);

/// The mean and inverse deviation of each channel, under RegionEmbedding's names.
NamedTensors featureStatistics(const TrainingSet& set);

} // namespace cnm
