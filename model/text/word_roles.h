#pragma once

#include "text/tokeniser.h"

#include <cstdint>

namespace cnm::inline text {

/// The object classes that a word is about, or 0.
struct WordRole {
    int64_t thing = 0;   ///< What a noun names or an adjective describes. For a RELATION word, the thing before it.
    int64_t partner = 0; ///< For a RELATION word, the thing after it: the dog of "a woman holding a dog".
};

/// For each entry of a caption, from its Penn tag.
std::vector<WordRole> rolesOf(const Words& entries, const Words& tags);

/// The class that the caption's first nouns name, as the "tennis player" does a person, or 0.
int64_t firstThingOf(const Words& entries, const Words& tags);

} // namespace cnm::inline text
