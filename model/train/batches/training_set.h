#pragma once

#include "data/data_set.h"
#include "features/feature_cache.h"
#include "metrics/captions/word_scores.h"
#include "spec/recipe.h"
#include "tensor/workers.h"
#include "text/tagger.h"
#include "text/vocabulary.h"
#include "vision/naming/lexicon.h"

namespace cnm::inline train {

/// One target of a caption; the end of the caption is one too. There are millions, so it is kept small.
struct Token {
    int32_t word = Vocabulary::boundary; ///< In the set's spellings, or the photo's vocabulary if the model wrote it.
    Module module = Module::Function;
    uint8_t thing = 0; ///< As in WordRole, like the next.
    uint8_t partner = 0;
};

struct TrainingCaption {
    std::vector<Token> tokens;
    float consensus = 0;            ///< CIDEr-D against the image's other captions.
    std::optional<float> advantage; ///< Only for a caption that the model wrote: its reward over the baseline.
};

struct TrainingImage {
    int64_t id = 0;
    bool hasFeatures = false;
    std::vector<TrainingCaption> captions;
    std::vector<Region> regions;          ///< For an image without features: the whole picture and its annotated boxes.
    std::vector<size_t> lenders;          ///< For the same: the most similar images that have features.
    std::string photo;                    ///< Its file, if the recipe tunes the backbone.
    std::optional<ObjectClasses> classes; ///< Of its annotated boxes, if it has features and the data has boxes.
};

struct TrainingSet {
    FeatureCache features;
    RegionPolicy policy;
    Vocabulary vocabulary;
    std::vector<TrainingImage> images;
    std::string digest;   ///< Of its captions, boxes and features.
    Vocabulary spellings; ///< The vocabulary, and after it the words too rare for it, which a name on offer may spell.
    Architecture architecture;              ///< For its modules.
    std::vector<std::string> somePhotos;    ///< The files of a few images.
    std::shared_ptr<const Lexicon> lexicon; ///< Null for a model that copies no names.

    /// From disk, for an image that has features.
    [[nodiscard]] RegionSet photoOf(const TrainingImage& image) const { return features.read(image.id, policy); }

    /// Its counts, as a sentence.
    [[nodiscard]] std::string description() const;
};

/// For the entries of a caption, which have these ids.
std::vector<Token> tokensOf(const Words& entries, const std::vector<WordId>& ids, const Tagger& tagger,
                            const Architecture& architecture, size_t maxWords);

/// Tokenises and tags the captions. The vocabulary is `known`, extended by their words.
TrainingSet makeTrainingSet(DataSet data, FeatureCache features, const Vocabulary& known, const Tagger& tagger,
                            const Recipe& recipe, const Workers& workers);

/// [rows, channels] of some photos: their whole pictures, their boxes, and their attribute sets if they have any.
std::vector<Tensor> sampleOfFeatures(const TrainingSet& set);

/// The mean and inverse deviation of each channel, under RegionEmbedding's names.
NamedTensors featureStatistics(const TrainingSet& set);

/// Enough images to know how common a phrase is, and few enough to keep that table small.
inline constexpr size_t maxCorpusImages = 120'000;

} // namespace cnm::inline train
