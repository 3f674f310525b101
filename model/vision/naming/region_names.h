#pragma once

#include "vision/naming/name_matches.h"
#include "vision/regions/region_set.h"

namespace cnm::inline vision {

/// The photo's regions, with their best matches, and a name for each that the lexicon knows better than the detector
/// does.
std::vector<Region> namedRegions(const RegionSet& photo, const Lexicon& lexicon);
/// The same from matches that are at hand for every region.
std::vector<Region> namedRegions(std::vector<Region> regions, const std::vector<NameMatches>& matches,
                                 const Lexicon& lexicon);

/// What a caption about this region should call it. Empty where the model should decide, as for most labelled boxes.
std::string nameToDescribe(const RegionSet& photo, int region, const Lexicon& lexicon);

} // namespace cnm::inline vision
