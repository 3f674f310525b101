#pragma once

#include "base/json/json.h"

#include <optional>
#include <vector>

namespace cnm::inline folder {

/// The rows of a list of captions, in whichever of the three formats its name has. Each row is an object with `image`,
/// `caption` and `author`. Whatever else a person has added to the file is read and written back.
struct ListFile {
    std::vector<Json> rows;
    Json rest = Json::object(); ///< What a COCO file has outside its annotations, or a table's headers by their keys.

    /// Nothing if it is not a list that we wrote, or if writing it back would lose some of it. Throws FileError.
    static std::optional<ListFile> read(const Path& file);
    void write(const Path& file) const;
};

/// Whether it ends in .csv, .jsonl, or .json for COCO's captions format.
bool isCaptionListName(const Path& file);

} // namespace cnm::inline folder
