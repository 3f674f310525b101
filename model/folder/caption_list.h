#pragma once

#include "folder/journal.h"

/// One file with many photos' captions. The records' names are within `folder`, and are written as seen from the list,
/// so that `cnm train` can read it. All throw FileError.
namespace cnm::inline folder {

/// Replaces the file, and gives each row its review. There must be a record with a caption.
void writeCaptionList(const Path& file, const Path& folder, const std::vector<PhotoRecord>& records);

/// A list that a command adds to, also while its other shards do.
class SharedCaptionList {
public:
    /// Unless `overwrites`, it refuses a file that is not such a list, and never replaces a person's caption in one.
    SharedCaptionList(Path file, bool overwrites);

    /// Gives a record without a person's caption that of its row: a person's, a model's that someone may have changed,
    /// or a model's that was made under `terms` from the picture with the record's fingerprint.
    void recall(PhotoRecord& record, const std::string& terms) const;

    /// No row is ever removed, since a photo that is absent may be on an unplugged drive. A model's caption was made
    /// under `terms` if its record has a fingerprint. Returns how many rows differ from their records and stay for a
    /// person's sake. With nothing new, nothing is written.
    size_t add(const std::vector<PhotoRecord>& records, const std::string& terms) const;

private:
    struct Row {
        AuthoredCaption caption;
        Review review = Review::Unreviewed;
        std::string inputs;
        bool isAsWritten = false;
    };

    Path m_file;
    bool m_overwrites;
    std::map<Path, Row> m_rows; ///< As the run found them. None if it overwrites.
};

} // namespace cnm::inline folder
