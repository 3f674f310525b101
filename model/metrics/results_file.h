#pragma once

#include "base/error.h"
#include "metrics/caption_scores.h"

namespace cnm {

struct MatchedResults {
    CaptionSet captions; ///< Never empty.
    std::vector<std::string> idsWithoutReferences;
};

/// Pairs a COCO results file with a COCO captions file. Either may also map each id to its captions.
/// An id may be a number, a number as text, or a file name.
MatchedResults matchResults(const Path& results, const Path& references);

} // namespace cnm
