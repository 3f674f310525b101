#pragma once

#include "trace/edits.h"
#include "trace/region.h"

namespace cnm {

using ModuleWeights = std::array<float, moduleCount>;
using RegionWeights = std::vector<float>;
using RelationMatrix = std::vector<RegionWeights>; ///< [from region][to region]

/// What one decoder layer did for one word.
struct LayerTrace {
    std::optional<ModuleWeights> modules;                   ///< Absent for a model without a controller.
    std::array<RegionWeights, visualModuleCount> attention; ///< Empty for a module that the model lacks.

    [[nodiscard]] std::optional<Module> strongestModule() const;
    bool operator==(const LayerTrace&) const = default;
};

struct Candidate {
    std::string text; ///< endOfCaptionText stands for stopping.
    float probability = 0;

    bool operator==(const Candidate&) const = default;
};

inline constexpr std::string_view endOfCaptionText = "<end>";

struct Word {
    std::string text;
    float probability = 0;
    std::vector<Candidate> candidates; ///< The likeliest other words, best first.
    std::vector<LayerTrace> layers;
    std::string tag;      ///< Penn part of speech from our tagger; may be empty.
    bool forced = false;  ///< It came from a prefix.
    bool unknown = false; ///< It is not in the model's vocabulary.

    bool operator==(const Word&) const = default;
};

struct ModelIdentity {
    std::string name;
    std::string backbone;
    std::string attention;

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

    /// Names the photo, and scales the boxes to its size: from fractions if the trace has no size yet.
    void placeIn(const std::string& photo, int photoWidth, int photoHeight);

    [[nodiscard]] std::vector<std::string> wordTexts() const;
    /// The words, separated by spaces.
    [[nodiscard]] std::string caption() const;
    /// The caption as people write it: a capital, "man's" in one piece, and a full stop.
    [[nodiscard]] std::string sentence() const;
    [[nodiscard]] size_t layerCount() const { return words.empty() ? 0 : words.front().layers.size(); }
    [[nodiscard]] size_t detectedCount() const;
    bool operator==(const Trace&) const = default;
};

} // namespace cnm
