#pragma once

#include "folder/journal.h"

/// One file with many photos' captions. The records' names are within `folder`, and are written as seen from the list,
/// so that `cnm train` can read it. All throw FileError.
namespace cnm::inline folder {

/// Replaces the file, and gives each row its review. A table is for people, so it has sentences. There must be a record
/// with a caption.
void writeCaptionList(const Path& file, const Path& folder, const std::vector<PhotoRecord>& records);

/// A list that a command adds to, also while its other shards do.
class SharedCaptionList {
public:
    /// Unless `overwrites`, it refuses a file that is not such a list, and never replaces a person's caption in one.
    SharedCaptionList(Path file, bool overwrites);

    /// The caption that a person has written, changed or deleted there, and that will stay.
    [[nodiscard]] std::optional<std::string> personsCaption(const Path& photo) const;

    /// Other photos' rows stay. With nothing to add, nothing is written.
    void add(const std::vector<PhotoRecord>& records) const;

private:
    Path m_file;
    bool m_overwrites;
    std::map<Path, std::string> m_personsCaptions;
};

} // namespace cnm::inline folder
