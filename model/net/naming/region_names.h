#pragma once

#include "net/naming/name_matches.h"
#include "net/vision/region_set.h"

namespace cnm {

/// The photo's regions, with a name for each that the lexicon knows better than the detector does.
std::vector<Region> namedRegions(const RegionSet& photo, const Lexicon& lexicon);
/// The same from matches that are at hand for every region.
std::vector<Region> namedRegions(std::vector<Region> regions, const std::vector<NameMatches>& matches,
                                 const Lexicon& lexicon);

/// What a caption about this region should call it. Empty where the model should decide, as for most labelled boxes.
std::string nameToDescribe(const RegionSet& photo, int region, const Lexicon& lexicon);

} // namespace cnm
