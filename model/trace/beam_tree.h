#pragma once

#include <string>
#include <vector>

namespace cnm::inline trace {

/// A word that the search kept, or the end of a caption.
struct BeamWord {
    int parent = -1; ///< An earlier node, or -1 for a first word.
    std::string text;
    float probability = 0; ///< Of this word, given those before it.
    float score = 0;       ///< What the search ranks by: the log-probability so far, plus the model's bonuses.

    bool operator==(const BeamWord&) const = default;
};

inline constexpr std::string_view endOfCaptionText = "<end>";

struct BeamTree {
    std::vector<BeamWord> nodes;

    [[nodiscard]] bool isEnding(int node) const { return nodes.at(static_cast<size_t>(node)).text == endOfCaptionText; }
    /// The nodes from a first word to this one.
    [[nodiscard]] std::vector<int> pathTo(int node) const;
    [[nodiscard]] std::vector<std::string> wordsTo(int node) const;
    /// Best first.
    [[nodiscard]] std::vector<int> endings() const;

    bool operator==(const BeamTree&) const = default;
};

} // namespace cnm::inline trace
