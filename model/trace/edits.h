#pragma once

#include "trace/module.h"

#include <set>
#include <string>
#include <vector>

namespace cnm {

/// The most words that a caption, a prefix or a layout may have.
inline constexpr size_t maxCaptionWords = 40;

/// A "what if": changes to one run of the captioner.
struct Edits {
    std::set<Module> muted;
    std::set<int> hiddenRegions;
    std::vector<std::string> prefix; ///< Words that the caption must start with.
    std::vector<Module> layout;      ///< One module for each word; the caption is exactly this long.

    bool operator==(const Edits&) const = default;
};

/// Throws Error if the edits contradict each other.
void requireConsistent(const Edits& edits);

/// Throws Error unless the hidden regions exist and leave one to look at.
void requireRegionsExist(const Edits& edits, size_t regionCount);

} // namespace cnm
