#pragma once

#include "base/error.h"
#include "data/authorship.h"

#include <map>
#include <vector>

namespace cnm::inline data {

inline constexpr const char* authorNotesFileName = ".cnm-authors.jsonl";

/// A .txt file has no room to say who wrote it, so a hidden file in its folder does, and travels with the folder. It
/// also says which captions a person has deleted. It holds checks of the captions, and never their text.
class AuthorNotes {
public:
    /// Throws FileError.
    explicit AuthorNotes(const Path& folder);

    /// Also for a photo that was renamed since.
    [[nodiscard]] std::optional<ModelNote> modelOf(const Path& photo, const std::string& text) const;
    /// With an empty text, whether the photo's caption as a whole was deleted, and no other written since.
    [[nodiscard]] bool isDeleted(const Path& photo, const std::string& text) const;
    /// Whether we ever wrote a caption for it.
    [[nodiscard]] bool knows(const Path& photo) const;

    /// Both throw FileError.
    void noteWritten(const Path& photo, const AuthoredCaption& caption);
    void noteDeleted(const Path& photo, const std::string& text);

private:
    struct Note {
        std::string photo; ///< Its file name, as JSON can hold it.
        std::string fingerprint;
        std::string check;
        bool isDeleted = false;
        std::optional<ModelNote> byModel;
    };

    void append(const Note& note);
    void add(const Note& note);
    [[nodiscard]] const Note* find(const Path& photo, const std::string& text) const;

    Path m_file;
    std::map<std::string, std::vector<Note>> m_byCheck; ///< The latest last.
    std::map<std::string, Note> m_latestByPhoto;
};

} // namespace cnm::inline data
