#pragma once

#include "base/error.h"

#include <memory>
#include <optional>
#include <vector>

namespace cnm::inline data {

struct CaptionRow {
    size_t line = 0;   ///< 0 where the format has no lines.
    std::string photo; ///< A file's name or path. Either this or the id may be empty.
    std::string split;
    std::vector<std::string> captions; ///< One that was left empty is among them, if the row has no place for another.
    bool isModels = false;             ///< A model wrote it, and nobody has changed it.
    std::string id;                    ///< In one spelling for 42, 42.0 and "000042".
    bool lacksPhoto = false;           ///< It is a text file with no photo beside it.
    std::shared_ptr<const Path> file;  ///< That it came from.

    std::string check;                 ///< Of the caption as it was when we wrote the list.
    std::string review;                ///< Its column of that name, which the Folder page writes.
    std::optional<size_t> placeInList; ///< From 0, for a record of a JSON list.
    bool isPersons = false;            ///< Its column "author" says so.

    [[nodiscard]] const std::string& name() const { return photo.empty() ? id : photo; }
    [[nodiscard]] FileError failure(const std::string& cause) const
    {
        if (placeInList) {
            return {*file, "[" + std::to_string(*placeInList) + "] is not valid (" + cause + ")"};
        }
        return line > 0 ? FileError(*file, line, cause) : FileError(*file, cause);
    }

    /// A system's results have one caption for each photo. Throws Error.
    void requireOnlyResult(bool isRepeated) const;
};

struct CaptionTable {
    std::vector<CaptionRow> rows;
    std::vector<std::string> notes; ///< For the user, about rows that were left out.
    Path folder;                    ///< Where the photos' names start from.
    bool hasAlternatives = false; ///< Its layout is made for several captions of one photo, as COCO's annotations are.
    std::string seen;             ///< For a folder, a sentence about the files that it has.
};

/// Tells the user that these are left out.
std::string describeEmptyCaptions(size_t count);

/// Where a photo has several captions beside and inside it, a reference is a person's, and a result is the text file's.
/// Each line of a text file is a reference, but a result is its whole text. A list's results are a model's
/// captions, so any among them that it marks as a person's is left out.
enum class CaptionUse : uint8_t { References, Results };

/// The one reader of captions by photo, for every command. `path` is a file or a folder in any layout of
/// docs/formats.md. Throws FileError.
CaptionTable readCaptionTable(const Path& path, CaptionUse use = CaptionUse::References);

} // namespace cnm::inline data
