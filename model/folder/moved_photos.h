#pragma once

#include "folder/photo_folder.h"

namespace cnm::inline folder {

/// Gives the folder's photos what the journals hold about them under another path: after they were moved or renamed, or
/// opened as part of another folder. A copy gets nothing while its original is still in place. Returns the records that
/// have changed.
std::vector<size_t> followMovedPhotos(PhotoFolder& folder);

} // namespace cnm::inline folder
