#pragma once

#include "base/error.h"

#include <vector>

namespace cnm::inline folder {

struct FolderScan {
    std::vector<Path> photos;         ///< Sorted. A file counts by its suffix or by its first bytes.
    std::vector<std::string> skipped; ///< "FILE: why" for all else but caption files.
    std::vector<Path> lists;          ///< The tables among those that were skipped.
    std::vector<Path> videos;         ///< Empty unless they were asked for.
};

enum class Videos : uint8_t { Skipped, Listed };

/// Follows links, but enters no folder twice. Throws FileError only if `folder` itself cannot be read.
FolderScan scanFolder(const Path& folder, bool isRecursive, Videos videos = Videos::Skipped);

} // namespace cnm::inline folder
