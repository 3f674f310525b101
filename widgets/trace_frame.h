#pragma once

#include "trace/trace.h"

#include <QString>

#include <memory>

namespace cnm {

inline constexpr int allHeads = -1;
inline constexpr int noRegion = -1;

/// One moment of the animation: all that a painter needs.
struct TraceFrame {
    std::shared_ptr<const Trace> trace; ///< Null, or with at least one word.
    int word = 0;
    int previousWord = -1; ///< The word being eased away from, or -1.
    double blend = 1;      ///< 0 shows the previous word, 1 the current.
    int revealedWords = 0;
    int layer = 0;
    int head = allHeads;
    int hoveredRegion = noRegion;
    int attentionHead = allHeads; ///< AoA's; `head` is that of the relations.

    [[nodiscard]] int wordCount() const { return trace ? static_cast<int>(trace->words.size()) : 0; }
    [[nodiscard]] const Word& wordAt(int index) const { return trace->words.at(static_cast<size_t>(index)); }
    [[nodiscard]] const LayerTrace& layerAt(int index) const
    {
        return wordAt(index).layers.at(static_cast<size_t>(layer));
    }

    /// The module weights, eased. Nothing for a model without a controller.
    [[nodiscard]] std::optional<ModuleWeights> easedModules() const;
};

/// Where the model looked for one word: the attention of its strongest module.
struct Gaze {
    Module module = Module::Function;
    RegionWeights weights; ///< Empty for FUNCTION, which looks at no region.
    RegionWeights cells;   ///< In their place, for a classical decoder.

    [[nodiscard]] int strongestRegion() const;
    [[nodiscard]] float on(int region) const { return weights.empty() ? 0 : weights.at(static_cast<size_t>(region)); }
};

Gaze gazeAt(const TraceFrame& frame, int word);

/// The index in LayerTrace::details of the grid, or else of the strongest module that looks at regions.
size_t sourceAt(const TraceFrame& frame, int word);

/// That source's sentinel or gate.
struct DetailShare {
    bool isSentinel = false;
    float share = 0;
};

std::optional<DetailShare> detailShareAt(const TraceFrame& frame, int word);

/// The strongest self-attention out of the region that RELATION attends to.
struct Links {
    int from = noRegion;                        ///< noRegion unless the word is RELATION's.
    std::vector<std::pair<int, float>> targets; ///< Region and weight, strongest first.
    bool nearUniform = false;
};

Links linksAt(const TraceFrame& frame, int word);

/// Such as "dog", "person 2" or "whole picture".
QString regionName(const Trace& trace, int region);

/// The frame in a sentence: what the word's module looked at, or which words used the hovered region.
QString narrate(const TraceFrame& frame);

} // namespace cnm
