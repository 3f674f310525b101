#pragma once

#include "base/progress.h"
#include "data/sidecars.h"
#include "folder/journal.h"

namespace cnm::inline folder {

/// A folder's photos with their captions: those in its journal, and those that people wrote beside the photos.
struct PhotoFolder {
    Path folder;
    std::vector<PhotoRecord> records; ///< By name.
    std::vector<std::string> notes;   ///< What was skipped or set aside, and clashes.
    std::vector<Path> lists;          ///< Tables among the photos, which may hold someone's corrections.

    /// A person's caption beside or inside a photo becomes the caption, if it has changed since it was last seen.
    /// With `isWanted`, only those photos get a record. Throws FileError.
    static PhotoFolder open(const Path& folder, bool isRecursive,
                            const std::function<bool(const Path&)>& isWanted = {});

    /// In the user's data folder, so that nothing is written beside the photos unasked.
    [[nodiscard]] Path journal() const;
    [[nodiscard]] Path fileOf(size_t index) const { return folder / records.at(index).name; }
};

enum class Saved : uint8_t { Already, Now, NotOverAPersons };

/// Makes the photo's files of one kind say what the record does. Throws FileError.
Saved saveSidecar(const PhotoRecord& record, const Path& photo, Sidecars& sidecars, SidecarKind kind,
                  bool overwritesPeople);

struct SidecarOutcome {
    std::vector<size_t> written;
    std::vector<size_t> kept; ///< Those whose file holds another caption, which we did not write.
    std::vector<std::string> failures;
};

/// Writes each caption beside its photo, empties the files of those that were deleted, and notes that in the records
/// and the journal.
SidecarOutcome saveSidecars(PhotoFolder& folder, SidecarKind kind, bool overwritesPeople, const Monitor& monitor);

} // namespace cnm::inline folder
