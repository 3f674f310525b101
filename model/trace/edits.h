#pragma once

#include "base/limits.h"
#include "trace/module.h"
#include "trace/region.h"

#include <set>
#include <string>
#include <vector>

namespace cnm::inline trace {

/// The most words that a caption, a prefix or a layout may have.
inline constexpr size_t maxCaptionWords = limits::editedWords;
inline constexpr size_t maxDrawnRegions = limits::drawnRegions;
inline constexpr size_t maxRequiredWords = limits::requiredWords;
/// In place of a word's index.
inline constexpr int everyWord = -1;

/// The controller shares what is left among the other modules, in its own proportions.
struct WeightEdit {
    Module module = Module::Object;
    float weight = 0;
    int word = everyWord;

    bool operator==(const WeightEdit&) const = default;
};

/// All visual modules put all their attention on one region.
struct AttentionEdit {
    int region = 0;
    int word = everyWord;

    bool operator==(const AttentionEdit&) const = default;
};

/// A "what if": changes to one run of the captioner. An edit at one word goes before one at every word.
struct Edits {
    std::set<Module> muted;
    std::set<int> hiddenRegions;
    std::vector<std::string> prefix; ///< Words that the caption must start with.
    std::vector<Module> layout;      ///< One module for each word; the caption is exactly this long.
    bool isExact = false;            ///< The prefix is the whole caption.
    std::vector<WeightEdit> weights;
    std::vector<AttentionEdit> pointed;
    std::vector<Box> drawn; ///< In the photo's pixels. They follow the model's own regions.
    std::set<std::string> banned;
    std::vector<std::string> required; ///< Each is a word or a name that the caption must have, wherever it fits best.
    std::optional<int> described;      ///< The region that the caption is to be about.
    std::set<int> erased;              ///< Hidden regions whose pixels are also greyed out for the backbone.

    void erase(int region);
    /// Neither hidden nor erased.
    void show(int region);

    /// Also shows the region, and gives up the words that were set, since they were about something else.
    void describe(std::optional<int> region);

    /// From the layout or the weight edits.
    [[nodiscard]] ModuleWeights weightsAt(size_t word) const;
    [[nodiscard]] std::optional<int> pointedAt(size_t word) const;

    /// The words that have an edit of their own.
    [[nodiscard]] std::set<int> editedWords() const;
    /// Removes the edits of this word and of those after it.
    void dropWordEditsFrom(int word);

    bool operator==(const Edits&) const = default;
};

/// Throws Error if the edits contradict each other, or name a module that is not among the model's.
void requireConsistent(const Edits& edits, std::span<const Module> modules = paperModules);

/// Throws Error unless the regions that the edits name exist, and one is left to look at.
void requireRegionsExist(const Edits& edits, size_t regionCount);

} // namespace cnm::inline trace
