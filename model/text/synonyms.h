#pragma once

#include "text/tokeniser.h"

#include <set>

/// Which nouns say the same, as far as COCO's classes and English plurals tell.
namespace cnm::inline text {

/// The same for "plane", "jet" and "airplanes", but not for "man" and "woman".
std::string meaningOfNoun(const std::string& noun);

/// The single words to ban so that a caption says something else than this noun.
std::set<std::string> synonymsOf(const std::string& noun);

} // namespace cnm::inline text
