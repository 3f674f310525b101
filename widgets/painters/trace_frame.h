#pragma once

#include "trace/trace.h"

#include <QString>

#include <memory>

namespace cnm::inline widgets_painters {

inline constexpr int allHeads = -1;
inline constexpr int noRegion = -1;

inline constexpr double wordMilliseconds = 1100;
inline constexpr double easingMilliseconds = 380;
inline constexpr double lastWordHold = 2.5; ///< Time to read the whole caption before it loops.

/// One moment of the animation: all that a painter needs.
struct TraceFrame {
    std::shared_ptr<const Trace> trace; ///< Null, or with at least one word.
    int word = 0;
    int previousWord = -1; ///< Or -1. Nothing of it is drawn, so that no moment shows one word and tells of another.
    double blend = 1;      ///< How far the current word has come in, from 0 to 1.
    int revealedWords = 0;
    int layer = 0;
    int head = allHeads;
    int hoveredRegion = noRegion;
    int attentionHead = allHeads;                  ///< AoA's; `head` is that of the relations.
    bool outlinesAll = false;                      ///< Every region by name, in place of the attention.
    std::optional<std::pair<int, int>> pickedLink; ///< From and to: the one link to draw, in place of the word's.
    bool showsInfluence = false; ///< The boxes show what each word depended on, if the trace has its ablation.

    /// At rest on a word, with the whole caption on show and nothing pointed at.
    [[nodiscard]] TraceFrame at(int index) const
    {
        return {.trace = trace,
                .word = index,
                .revealedWords = wordCount(),
                .layer = layer,
                .head = head,
                .attentionHead = attentionHead,
                .showsInfluence = showsInfluence};
    }

    [[nodiscard]] int wordCount() const { return trace ? static_cast<int>(trace->words.size()) : 0; }
    [[nodiscard]] const Word& wordAt(int index) const { return trace->words.at(static_cast<size_t>(index)); }
    [[nodiscard]] const LayerTrace& layerAt(int index) const
    {
        return wordAt(index).layers.at(static_cast<size_t>(layer));
    }

    /// The paper's while there is no trace.
    [[nodiscard]] std::vector<Module> modules() const { return trace ? trace->modules() : Trace().modules(); }
};

/// Where the model looked for one word: the attention of its strongest module.
struct WordAttention {
    Module module = Module::Function;
    RegionWeights weights;    ///< Empty for FUNCTION, which looks at no region.
    RegionWeights cells;      ///< In their place, for a classical decoder.
    bool isInfluence = false; ///< Each weight is the share of the word's probability that goes without the region.

    [[nodiscard]] int strongestRegion() const;
    [[nodiscard]] float on(int region) const { return weights.empty() ? 0 : weights.at(static_cast<size_t>(region)); }
};

WordAttention attentionAt(const TraceFrame& frame, int word);

/// What the boxes on the photo show: the attention, or else the influence, which has no weights if no region matters.
WordAttention highlightAt(const TraceFrame& frame, int word);

/// The word that best shows a module at work: the first that it clearly leads, and for RELATION a main verb.
int typicalWordOf(const TraceFrame& frame, Module module);

/// The sentinel or the gate of a word's leading source.
struct GateOrSentinel {
    bool isSentinel = false;
    float share = 0;
};

std::optional<GateOrSentinel> gateOrSentinelAt(const TraceFrame& frame, int word);

/// The strongest self-attention out of the region that RELATION attends to.
struct RelationLinks {
    int from = noRegion;                        ///< noRegion unless the word is RELATION's.
    std::vector<std::pair<int, float>> targets; ///< Region and weight, strongest first.
    bool nearUniform = false;
};

RelationLinks linksAt(const TraceFrame& frame, int word);
RelationLinks linksFrom(const TraceFrame& frame, int region);

/// In the frame's head, or the mean of all. The trace must have relations.
float linkWeight(const TraceFrame& frame, int from, int to);

/// The region that RELATION attends to most for the current word, however little it is heard.
int relatedRegion(const TraceFrame& frame);

/// The regions in the order of these numbers' sizes, whatever their signs.
std::vector<int> largestFirst(const std::vector<float>& byRegion);

/// The name on offer that this word is, or is the plural of; null if it was not copied.
const OfferedName* nameCopiedAs(const Trace& trace, const Word& word);

/// The same, unless it is a name that the detector has too. That "dog" was copied tells nobody anything.
const OfferedName* tellingNameOf(const Trace& trace, const Word& word);

/// A person or an animal.
bool hasFace(const Region& region);

/// Such as "dog", "person 2" or "whole picture".
QString regionName(const Trace& trace, int region);

/// Whether the model can be told to write about this region.
bool canDescribe(const Trace& trace, int region);

} // namespace cnm::inline widgets_painters
