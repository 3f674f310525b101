#pragma once

#include "base/error.h"

#include <optional>
#include <unordered_map>
#include <vector>

namespace cnm::inline text {

/// In lower case, with its dot.
std::string suffixOf(const Path& file);

/// "42" for 42.jpg, 000042.jpg and COCO_val2014_000000000042.jpg. Any other name that has digits is no number.
std::optional<std::string> numberOfPhoto(const std::string& name);

/// Finds the photo that another file names, without guessing.
class PhotoNames {
public:
    struct Match {
        size_t photo = 0;
        int closeness = 0; ///< Of several names for one photo, the closest is meant.
    };

    explicit PhotoNames(std::vector<std::string> names);

    /// By the file name in any case, with or without its suffix, or by numberOfPhoto(). Where both have folders, those
    /// must agree. Throws Error if several photos fit equally well.
    [[nodiscard]] std::optional<Match> find(const std::string& name) const;

private:
    using Index = std::unordered_map<std::string, std::vector<size_t>>;

    std::vector<std::string> m_names;
    Index m_byFileName;
    Index m_byStem;
    Index m_byNumber;
};

/// The photo as seen from the list's folder. It starts with ~/ where that way would give the user's name away.
std::string nameInList(const Path& photo, const Path& list);

/// The inverse, for a list in `folder`. It also finds a file whose accents are stored the other way, as a Mac does.
Path photoInList(const std::string& name, const Path& folder);

} // namespace cnm::inline text
