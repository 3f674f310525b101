#pragma once

#include "folder/journal.h"

namespace cnm {

/// Throws FileError unless the name ends in .csv, .jsonl, or .json for COCO's captions format.
void requireCaptionListName(const Path& file);

/// Those that have a caption. The records' names are within `folder`, and are written as seen from the list, so that
/// `cnm train` can read it.
void writeCaptionList(const Path& file, const Path& folder, const std::vector<PhotoRecord>& records);

} // namespace cnm
