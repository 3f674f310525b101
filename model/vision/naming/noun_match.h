#pragma once

#include "vision/naming/name_matches.h"

namespace cnm::inline vision {

/// For each noun and region, how close the noun's meaning is to that of the names that fit the region, weighted by
/// their shares. It nears 1 for a sure name itself, and "bird" gets credit where the names say "toucan". A noun that
/// the lexicon lacks has no values.
std::vector<std::vector<float>> matchesOfNouns(const Words& nouns, std::span<const NameMatches> regions,
                                               const Lexicon& lexicon);

} // namespace cnm::inline vision
