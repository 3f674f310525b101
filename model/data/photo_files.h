#pragma once

#include "base/error.h"
#include "text/photo_names.h"

#include <set>

namespace cnm::inline data {

/// Whether the suffix is one that photos have.
bool hasPhotoSuffix(const Path& file);

/// By its name: the thumbnails, bins and snapshots of network drives and operating systems.
bool isSystemFolder(const Path& folder);

/// In the folder and below, without hidden files and system folders.
std::set<Path> filesUnder(const Path& folder);

/// Those with a photo's suffix. Throws FileError if there is no such folder.
std::vector<Path> photosUnder(const Path& folder);

/// Finds the photos that a list names: beside it, or in a folder there such as images/ or Flicker8k_Dataset/.
class ListedPhotos {
public:
    explicit ListedPhotos(const Path& folder);

    /// Empty if there is none. A name may also be as PhotoNames takes it. Throws Error if several fit.
    Path find(const std::string& name);

private:
    std::vector<Path> m_folders;
    std::vector<std::string> m_photos; ///< Listed when a name is first not found as it stands, like the next.
    std::optional<PhotoNames> m_byName;
};

} // namespace cnm::inline data
