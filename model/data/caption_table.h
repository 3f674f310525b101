#pragma once

#include "base/error.h"

#include <vector>

namespace cnm::inline data {

struct CaptionRow {
    size_t line = 0;
    std::string photo; ///< As its column has it, which may also be image_id.
    std::string split;
    std::vector<std::string> captions; ///< An empty cell is an empty caption, if the table has only that column.
    bool isModels = false;             ///< A model wrote it, and nobody has changed it.
};

struct CaptionTable {
    std::vector<CaptionRow> rows;
    std::vector<std::string> notes; ///< For the user, about rows that stood twice and count once.
};

/// A table with a column of photos, one or more of captions, and optionally those of splits and of authors.
CaptionTable readCaptionTable(const Path& file);

/// Whether the suffix is one that photos have.
bool hasPhotoSuffix(const Path& file);

} // namespace cnm::inline data
