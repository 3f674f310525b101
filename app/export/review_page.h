#pragma once

#include "base/progress.h"
#include "folder/photo_folder.h"

namespace cnm::inline exports {

/// Throws FileError if a page cannot hold so many photos.
void requireRoomOnPage(const Path& page, size_t photos);

/// One page that needs no network and no other file: each photo with its caption as alt text, and its review. It holds
/// neither the photos' metadata nor the folder's path. A photo that does not open is reported to the monitor.
std::string reviewPage(const PhotoFolder& folder, const Monitor& monitor);

} // namespace cnm::inline exports
