#pragma once

#include "spec/model_settings.h"

#include <vector>

namespace cnm::inline spec {

/// Which captions an epoch shows.
struct DataSettings {
    int captionsPerImage = 0; ///< The paper's X: a fixed random choice of this many; 0 for all.
    int minWordCount = 5;
    int maxWords = 16;                      ///< Longer captions are cut, as in the paper.
    double captionShare = 1;                ///< Of an image's captions, in each epoch.
    double captionShareWithoutFeatures = 1; ///< The same for images that have boxes but no cached features.
    double consensusPower = 0;              ///< Favours captions that agree with the others of their image.
    bool borrowFeatures = false;            ///< Images without features borrow those of a similar photo.
    double describeShare = 0;               ///< Images that also teach a caption about one of their objects.

    void fields(const auto& visit)
    {
        visit("captions_per_image", captionsPerImage, 0, 100);
        visit("min_word_count", minWordCount, 1, 1000);
        visit("max_words", maxWords, 1, 40);
        visit("caption_share", captionShare, 0.01, 1);
        visit("caption_share_without_features", captionShareWithoutFeatures, 0, 1);
        visit("consensus_power", consensusPower, 0, 10);
        visit("borrow_features", borrowFeatures);
        visit("describe_share", describeShare, 0, 1);
    }
};

/// Edits that training makes at random, so that a user's edits are nothing new to the model.
struct EditSettings {
    double layoutShare = 0.2; ///< Captions that get their true layout as one-hot module weights.
    double muteShare = 0.1;   ///< For each module that a caption does not use, the chance that it is muted.
    double regionDrop = 0.05;
    double labelDrop = 0.1;
    double nameDrop = 0;      ///< Hides what a name on offer means, so that the model learns to copy any name.
    bool sparesNamed = false; ///< Keeps the regions that a caption names, so that a noun comes to need its box.
    double absenceShare = 0;  ///< Images that lose the boxes of one object, and then teach not to name it.

    void fields(const auto& visit)
    {
        visit("layout_share", layoutShare, 0, 1);
        visit("mute_share", muteShare, 0, 1);
        visit("region_drop", regionDrop, 0, 0.9);
        visit("label_drop", labelDrop, 0, 1);
        visit("name_drop", nameDrop, 0, 1);
        visit("spares_named", sparesNamed);
        visit("absence_share", absenceShare, 0, 0.9);
    }
};

struct TrainingSettings {
    int seed = 1;
    int epochs = 4;
    int dictionaryEpochs = 1; ///< Of rebuilding captions, before the rest. Only for a model with a dictionary.
    int imagesPerBatch = 96;
    int imagesPerPass = 4096;    ///< A larger batch is computed in parts, to save memory.
    double learningRate = 0.002; ///< The peak.
    int decayEvery = 0;          ///< In epochs. With 0, the rate warms up and then falls linearly to zero.
    double decayFactor = 0.8;
    double squaresDecay = 0.98; ///< Adam's second beta.
    double gradientLimit = 0;   ///< Clamps each element of the gradient; 0 for no limit.
    double weightDecay = 0.05;
    bool muon = true; ///< Orthogonalised updates for the matrices; otherwise AdamW for everything.
    double dropout = 0.1;
    double featureDropout = 0.1;
    double linguisticWeight = 1; ///< Lambda in the paper's Eq. 12.
    double groundingWeight = 0;  ///< Pulls OBJECT's attention to the boxes that a word names. Not in the paper.
    double coverageWeight = 1;   ///< Of soft attention's doubly stochastic penalty.
    int decayAfter = 0;          ///< The rate is steady, and decays after this many epochs without a better dev BLEU-4.
    int stopAfter = 0; ///< A stage ends after this many such epochs, and the best epoch is the one that is kept.
    double guidanceWeight = 0;     ///< Pulls ATTRIBUTE's and RELATION's attention to the boxes that a word is about.
    double linkWeight = 0;         ///< Pulls RELATION's link to join the two boxes that its word stands between.
    double wholePictureWeight = 0; ///< Of the attention that RELATION gives to the whole picture for its words.
    bool bfloat16 = false;         ///< For the large products, on a processor that has it.
    int fewestSteps = 0;           ///< A small data set gets more epochs, to make up this many steps.
    bool keepBest = false;         ///< The finished model is that of the curve's point with the lowest dev loss.
    double focusWeight = 0;        ///< Of the entropy of the speaking module's attention.

    [[nodiscard]] bool watchesBleu() const { return decayAfter > 0 || stopAfter > 0; }

    void fields(const auto& visit)
    {
        visit("seed", seed, 0, 1'000'000'000);
        visit("epochs", epochs, 1, 10'000);
        visit("dictionary_epochs", dictionaryEpochs, 0, 10'000);
        visit("images_per_batch", imagesPerBatch, 1, 4096);
        visit("images_per_pass", imagesPerPass, 1, 4096);
        visit("learning_rate", learningRate, 1e-8, 1);
        visit("decay_every", decayEvery, 0, 10'000);
        visit("decay_factor", decayFactor, 0.01, 1);
        visit("squares_decay", squaresDecay, 0.5, 0.9999);
        visit("gradient_limit", gradientLimit, 0, 1000);
        visit("weight_decay", weightDecay, 0, 1);
        visit("muon", muon);
        visit("dropout", dropout, 0, 0.9);
        visit("feature_dropout", featureDropout, 0, 0.9);
        visit("linguistic_weight", linguisticWeight, 0, 100);
        visit("grounding_weight", groundingWeight, 0, 100);
        visit("coverage_weight", coverageWeight, 0, 100);
        visit("decay_after", decayAfter, 0, 10'000);
        visit("stop_after", stopAfter, 0, 10'000);
        visit("guidance_weight", guidanceWeight, 0, 100);
        visit("link_weight", linkWeight, 0, 100);
        visit("whole_picture_weight", wholePictureWeight, 0, 100);
        visit("focus_weight", focusWeight, 0, 100);
        visit("bfloat16", bfloat16);
        visit("fewest_steps", fewestSteps, 0, 10'000);
        visit("keep_best", keepBest);
    }
};

/// A second stage of cross-entropy that reads the photos themselves, and trains the backbone too.
struct BackboneTuningSettings {
    int epochs = 0;
    int imagesPerBatch = 32;
    double learningRate = 0.0001; ///< The backbone's. The captioner keeps its own.

    void fields(const auto& visit)
    {
        visit("epochs", epochs, 0, 10'000);
        visit("images_per_batch", imagesPerBatch, 1, 4096);
        visit("learning_rate", learningRate, 1e-8, 1);
    }
};

/// Which of the model's captions are rewarded, and against what.
enum class RewardBaseline : uint8_t {
    Samples, ///< Random ones, each against the mean of the others.
    Greedy,  ///< Random ones, against the greedy caption, as in the paper.
    Beam,    ///< The best of a beam, each against the mean of the others.
};

/// A second stage that rewards CIDEr-D itself (the paper's Eq. 11).
struct SelfCriticalSettings {
    int epochs = 0;
    int imagesPerBatch = 32;
    RewardBaseline critique = RewardBaseline::Samples;
    int draws = 5; ///< The model's captions for each photo.
    double learningRate = 0.0002;
    double inventionPenalty = 0; ///< Taken from the reward for each noun that no reference has.
    double linguisticWeight = 0.5;
    double referenceWeight = 0.05; ///< Of cross-entropy on one true caption, which keeps the model taking edits.
    double objectPenalty = 0;      ///< For each object that neither a true box nor a reference has.
    double detailReward = 0;       ///< For each colour, material or count that a reference has too.
    double detailPenalty = 0;      ///< For each that none has.
    double genderPenalty = 0;      ///< For each word such as "man" whose gender no reference gives.
    double paddingPenalty = 0;     ///< For each "that is", and each content word that is said again.
    double nameReward = 0;         ///< For copying a name, times its worth.
    double nameBonus = 0;          ///< The beam's, so that it tries such names.

    void fields(const auto& visit)
    {
        visit("epochs", epochs, 0, 10'000);
        visit("images_per_batch", imagesPerBatch, 1, 4096);
        visit("critique", critique, std::array{"samples", "greedy", "beam"});
        visit("draws", draws, 2, 64);
        visit("learning_rate", learningRate, 1e-8, 1);
        visit("invention_penalty", inventionPenalty, 0, 10);
        visit("linguistic_weight", linguisticWeight, 0, 100);
        visit("reference_weight", referenceWeight, 0, 100);
        visit("object_penalty", objectPenalty, 0, 10);
        visit("detail_reward", detailReward, 0, 10);
        visit("detail_penalty", detailPenalty, 0, 10);
        visit("gender_penalty", genderPenalty, 0, 10);
        visit("padding_penalty", paddingPenalty, 0, 10);
        visit("name_reward", nameReward, 0, 10);
        visit("name_bonus", nameBonus, 0, 20);
    }
};

inline constexpr const char* defaultRecipeName = "cnm";
inline constexpr const char* laptopRecipeName = "laptop";
inline constexpr const char* classicalRecipeName = "classical";
inline constexpr const char* fineTuningRecipeName = "fine-tune";

struct Recipe {
    ModelSettings model;
    DataSettings data;
    EditSettings edits;
    TrainingSettings training;
    SelfCriticalSettings selfCritical;
    BackboneTuningSettings backboneTuning;
    Path file; ///< To blame for a mistake.

    void fields(const auto& visit)
    {
        visit("model", model);
        visit("data", data);
        visit("edits", edits);
        visit("training", training);
        visit("self_critical", selfCritical);
        visit("backbone_tuning", backboneTuning);
    }
};

} // namespace cnm::inline spec
