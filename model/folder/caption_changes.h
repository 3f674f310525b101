#pragma once

#include "folder/photo_folder.h"

/// Changes to many captions at once, which a person looks over before they are made.
namespace cnm::inline folder {

struct CaptionChange {
    size_t record = 0;
    PhotoRecord changed;
    bool isConflict = false; ///< It would undo a decision that its author had not seen.
};

struct ListedChanges {
    std::vector<CaptionChange> changes;
    std::vector<std::string> notes; ///< For the user, about rows that were left out.
};

/// What someone has changed in a list of the folder's captions. A row that is as it was saved changes nothing, so later
/// work stays. Throws FileError.
ListedChanges changesIn(const Path& list, const PhotoFolder& folder);

struct Replacement {
    std::string find;
    std::string replacement;
    bool isWholeWord = true;
    bool matchesCase = false;
};

/// An "a" or "an" before the text is made to suit its replacement.
std::vector<CaptionChange> changesBy(const Replacement& replacement, const PhotoFolder& folder,
                                     const std::vector<size_t>& records);

} // namespace cnm::inline folder
