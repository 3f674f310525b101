#pragma once

#include "text/unicode.h"

#include <string>
#include <string_view>
#include <vector>

namespace cnm::inline text {

using Words = std::vector<std::string>;

/// Splits a caption in the Penn Treebank's manner, in lower case and without punctuation: "A dog's ball." gives
/// a, dog, 's, ball. Hyphenated words, decimals and times stay whole. Markers such as <start> are left out.
Words tokenise(std::string_view caption);

std::vector<Words> tokeniseAll(const std::vector<std::string>& captions);

/// Whether it ends in "'s" or the like, which tokenise() would part from it.
bool hasClitic(std::string_view word);

/// The single words of a caption in which a name of several words is one entry.
Words singleWords(const Words& entries);

/// The last word of each such entry, which says what kind of thing a name is.
Words headWords(const Words& entries);

/// The words with a space between each two.
std::string joinWords(const Words& words);

} // namespace cnm::inline text
