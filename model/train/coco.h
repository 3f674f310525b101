#pragma once

#include "base/error.h"
#include "trace/region.h"

#include <vector>

namespace cnm {

struct CaptionedImage {
    int64_t id = 0;
    Path photo; ///< Empty when the file is absent; the captions and boxes are still of use.
    std::vector<std::string> captions;
    std::vector<Region> objects; ///< Annotated boxes, as fractions.
};

/// Dev is carved from the training annotations: one in twenty of the photos that have a full set of captions, chosen
/// by id. Train is the rest.
enum class Split : uint8_t { Train, Dev, Val };

std::string splitName(Split split);

enum class Boxes : uint8_t { Read, Skip };

struct DataSet {
    std::vector<CaptionedImage> images;
    bool hasBoxes = false;
    /// For CIDEr-D's document frequencies: the captions of all validation images, or else of the first 5,000 in the
    /// training file, so that dev scores are on the same scale.
    std::vector<std::vector<std::string>> corpus;
};

/// Reads annotations/captions_SPLIT[YEAR].json and, if it is there, instances_SPLIT[YEAR].json. Images with the most
/// captions come first, in a fixed shuffled order, so any beginning of the list is the most useful sample of its size.
DataSet readCoco(const Path& folder, Split split, Boxes boxes = Boxes::Read);

} // namespace cnm
