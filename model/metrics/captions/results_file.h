#pragma once

#include "base/error.h"
#include "metrics/captions/caption_scores.h"

#include <map>

namespace cnm::inline metrics {

struct MatchedResults {
    CaptionSet captions;          ///< Never empty.
    std::vector<std::string> ids; ///< As the references have them, for each image of `captions`.
    std::vector<std::string> idsWithoutReferences;
    std::vector<std::vector<Words>> allReferences; ///< Also of the images without a result; only if asked for.
};

/// Pairs a COCO results file with a COCO captions file. Either may also map each id to its captions.
/// An id may be a number, a number as text, or a file name. Where both files name their photos, the names decide.
MatchedResults matchResults(const Path& results, const Path& references, bool withAllReferences = false);

/// Either kind of file, by each image's file name, or its id if it has none. A list of results may not repeat an image.
std::map<std::string, std::vector<std::string>> readCaptionsByImage(const Path& file);

struct ImageResult {
    int64_t id = 0;
    std::string name; ///< Written in place of the id unless it is empty.
    std::string caption;
};

/// In the format of the COCO evaluation server.
void writeResults(const Path& file, const std::vector<ImageResult>& results);

} // namespace cnm::inline metrics
