#pragma once

#include "data/author_notes.h"

#include <set>

namespace cnm::inline data {

/// Text is .txt, and also .caption. Xmp is the .xmp file, and also the metadata inside the photo.
enum class SidecarKind : uint8_t { Text, Xmp };

/// For the user, once XMP files are saved.
inline constexpr const char* xmpSettingsAdvice =
    "digiKam sees XMP files only with \"Read from sidecar files\" on, under Metadata in its settings. darktable "
    "overwrites them unless \"look for updated XMP files on startup\" is on, under Storage in its preferences.";

/// Whether the suffix is one that caption files have.
bool hasSidecarSuffix(const Path& file);

/// The captions beside and inside photos. It lists each folder once, and serves one thread at a time. What reads or
/// writes throws FileError.
class Sidecars {
public:
    Sidecars() = default;
    /// `photos` must have all photos of each folder, or a clash would go unseen.
    explicit Sidecars(const std::vector<Path>& photos);

    /// A person's if there is one, and otherwise a model's. The text is empty if there is none.
    [[nodiscard]] FoundCaption captionOf(const Path& photo, SidecarKind kind) const;
    /// The same over both kinds.
    [[nodiscard]] FoundCaption captionOf(const Path& photo) const;
    /// Whether a person deleted its caption in the window, or emptied a file that we wrote.
    [[nodiscard]] bool wasDeleted(const Path& photo) const;

    /// The existing files of this kind that write() would replace, with what they hold.
    [[nodiscard]] std::vector<FoundCaption> replacedByWriting(const Path& photo, SidecarKind kind) const;
    /// Where write() puts a caption.
    [[nodiscard]] Path mainFileOf(const Path& photo, SidecarKind kind) const;

    /// An empty text deletes the caption. A new file is photo.v2.txt or photo.v2.jpg.xmp for photo.v2.jpg, and
    /// a.jpg.txt where a.jpg lies beside a.png.
    void write(const Path& photo, SidecarKind kind, const AuthoredCaption& caption);

    /// Finds the photo's files that were made after its folder was listed.
    void lookAgain(const Path& photo);

    /// Removes the temporary files that a killed program left beside the photo, and unhides an earlier version's notes.
    void tidyUp(const Path& photo) const;

    /// A sentence about each two photos that would share a file.
    [[nodiscard]] std::vector<std::string> clashes() const;

private:
    struct Folder {
        std::map<std::string, std::set<Path>> filesByLowerName;
        AuthorNotes notes;
        std::multimap<Path, Path> leftovers; ///< By the file that each was to become.
    };
    struct File {
        Path path;
        bool isShared = false; ///< It may be another photo's, so it is only read.
    };

    [[nodiscard]] Folder& folderOf(const Path& photo) const;
    /// The file under the photo's whole name goes first.
    [[nodiscard]] std::vector<File> filesOf(const Path& photo, SidecarKind kind) const;
    [[nodiscard]] std::vector<Path> othersOfSameStem(const Path& photo) const;

    [[nodiscard]] FoundCaption read(const Path& photo, const Path& file) const;
    [[nodiscard]] std::vector<FoundCaption> readAll(const Path& photo, SidecarKind kind) const;

    std::map<std::string, std::vector<Path>> m_byStem;
    mutable std::map<Path, Folder> m_folders;
};

} // namespace cnm::inline data
