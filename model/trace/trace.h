#pragma once

#include "trace/beam_tree.h"
#include "trace/edits.h"
#include "trace/region.h"

#include <map>

namespace cnm::inline trace {

using RegionWeights = std::vector<float>;
using RelationMatrix = std::vector<RegionWeights>; ///< [from region][to region]

/// Where one module looked. An attention type has only some of the last three.
struct AttentionTrace {
    RegionWeights weights;            ///< By region, or for the grid by cell, row by row.
    std::optional<float> gate;        ///< How much of what was seen got through. For AoA, the mean over its channels.
    std::optional<float> sentinel;    ///< The share of attention that went to no region; the weights sum to the rest.
    std::vector<RegionWeights> heads; ///< The weights are their mean.

    bool operator==(const AttentionTrace&) const = default;
};

struct GridSize {
    int rows = 0;
    int columns = 0;

    [[nodiscard]] size_t cells() const { return static_cast<size_t>(rows) * static_cast<size_t>(columns); }
    bool operator==(const GridSize&) const = default;
};

/// A backbone's cells in colour. Cells that it takes for alike have like colours.
struct FeatureMap {
    GridSize size;
    std::vector<uint8_t> colours; ///< Red, green and blue of each cell, row by row.

    bool operator==(const FeatureMap&) const = default;
};

/// What one decoder layer did for one word.
struct LayerTrace {
    ModuleWeights modules;                      ///< Empty for a model without a controller.
    std::map<Module, AttentionTrace> attention; ///< Of each module that looks at regions, or of the grid.

    [[nodiscard]] std::optional<Module> strongestModule() const;

    /// Whose word it is: the strongest module's, or without a controller the only one's.
    [[nodiscard]] Module speakingModule() const { return strongestModule().value_or(leadingModule()); }

    /// False if the strongest module looks at nothing, as FUNCTION does.
    [[nodiscard]] bool looksAtPhoto() const;

    /// The strongest of those that have attention, or the first without a controller.
    [[nodiscard]] Module leadingModule() const;

    /// Empty for a module that has none.
    [[nodiscard]] const AttentionTrace& attentionOf(Module module) const;
    [[nodiscard]] const AttentionTrace& leadingAttention() const { return attentionOf(leadingModule()); }

    bool operator==(const LayerTrace&) const = default;
};

/// By how much a word's probability drops without each thing. A rise is negative. In JSON it is "falls".
struct Ablation {
    std::vector<float> regions;
    ModuleWeights modules; ///< Empty for a model with one module.

    bool operator==(const Ablation&) const = default;
};

/// Where a word's score came from. Each term is relative to its mean over the vocabulary, so two words' scores differ
/// by the logarithm of their odds.
struct Account {
    float habit = 0;            ///< From the earlier words, and the controller's weights.
    std::vector<float> regions; ///< From each region.
    /// How well each region matches the word's text vector, in standard deviations. Empty for a word that has none.
    std::vector<float> matches;

    [[nodiscard]] float score() const;
    bool operator==(const Account&) const = default;
};

struct Candidate {
    std::string text; ///< endOfCaptionText stands for stopping.
    float probability = 0;
    std::optional<Account> account; ///< For the first of a word's candidates, if the word has one.

    bool operator==(const Candidate&) const = default;
};

struct Word {
    std::string text;
    float probability = 0;
    std::vector<Candidate> candidates; ///< The likeliest other words, best first.
    std::vector<LayerTrace> layers;
    std::string tag;      ///< Penn part of speech from our tagger; may be empty.
    bool forced = false;  ///< It came from a prefix.
    bool unknown = false; ///< It is not in the model's vocabulary.
    Ablation ablation;    ///< Empty unless the faithfulness check has run.
    bool copied = false;  ///< It is one of the names on offer, or its plural, and may be several words.

    std::optional<float>
        confidence; ///< For a noun or a detail such as a colour: higher where it is likelier to be right.

    std::optional<Account> account; ///< From a model that reads its words from regions, like the next.
    bool assumed = false;           ///< It is about the photo, and the photo does not bear it out.

    [[nodiscard]] bool isNoun() const { return tag.starts_with("NN"); }
    /// The region that its strongest module looked at most, unless that looks at none.
    [[nodiscard]] std::optional<int> region() const;
    bool operator==(const Word&) const = default;
};

/// A name that matches the photo, and that OBJECT may copy into the caption.
struct OfferedName {
    std::string text;
    float score = 0; ///< Its share of the match among all names, for the region that offers it.
    int region = 0;
    bool isOwn = false; ///< The user gave it.

    bool operator==(const OfferedName&) const = default;
};

struct ModelIdentity {
    std::string name;
    std::string backbone;
    std::string attention;
    std::string adapter; ///< "fitted" or "starter" if the captioner was trained on another backbone.

    bool operator==(const ModelIdentity&) const = default;
};

/// Everything that the model did for one photo. Every view draws this value and nothing else.
struct Trace {
    std::string image;
    int width = 0;
    int height = 0;
    ModelIdentity model;
    Edits edits;
    std::vector<Region> regions;
    std::vector<RelationMatrix> relations; ///< One for each head; empty for a model without RELATION.
    std::vector<Word> words;
    GridSize grid; ///< Empty unless the model attends over the feature grid. Its only region is then the whole picture.
    BeamTree beam;
    std::string photo;     ///< A JPEG in base64, in a trace that was saved with its photo.
    std::string place;     ///< The private name of the photo's file, in a trace that was saved without it.
    std::string precision; ///< The number types of the detector and the backbone; empty if they are not known.
    int beamWidth = 0;     ///< 0 if it is not known.
    std::map<int, std::string> editedWords; ///< By index: the word that stood there before an edit at that word.
    std::vector<OfferedName> names;         ///< Empty for a model that copies none.

    std::optional<float> confidence;       ///< From 0 to 1, and higher where the caption is likelier to be right.
    std::vector<std::string> alternatives; ///< Captions that say something else, if they were asked for.
    std::optional<double> time;            ///< For a frame of a video: seconds from its start.
    FeatureMap featureMap;                 ///< Empty unless it was asked for.

    /// Names the photo, and scales the boxes to its size: from fractions if the trace has no size yet.
    void placeIn(const std::string& name, int photoWidth, int photoHeight);

    [[nodiscard]] std::vector<std::string> wordTexts() const;

    [[nodiscard]] std::string caption() const;
    /// The caption as people write it: a capital, "man's" in one piece, and a full stop.
    [[nodiscard]] std::string sentence() const;
    [[nodiscard]] size_t layerCount() const { return words.empty() ? 0 : words.front().layers.size(); }
    [[nodiscard]] size_t detectedCount() const;

    /// Those that its controller weighs. Without one, the paper's and any others that have attention.
    [[nodiscard]] std::vector<Module> modules() const;
    /// Such as "whole picture", "dog", "grass" or "person 2".
    [[nodiscard]] std::string regionName(int region) const;
    /// Why the caption should not be trusted, or nothing.
    [[nodiscard]] std::string doubt() const;
    /// In a few words: the model, its backbone and attention type, the precision and the beam width.
    [[nodiscard]] std::string madeBy() const;
    /// Each word's strongest module in the last layer; empty without a controller.
    [[nodiscard]] std::vector<Module> layout() const;
    bool operator==(const Trace&) const = default;
};

/// With spaces between, and "man's" in one piece.
std::string textOfWords(const std::vector<std::string>& words);

/// The same with a capital and a full stop.
std::string sentenceOf(const std::vector<std::string>& words);

} // namespace cnm::inline trace
