#pragma once

#include "data/data_set.h"

/// People's own pictures. A photo's id comes from its name and its size, so a replaced photo gets new features.
namespace cnm {

/// Photos in the folder and below, each with its captions in NAME.txt, one to a line. Without any such file, the
/// folder's one CSV is read. Photos without a caption are the test split.
std::vector<CaptionedImage> readPhotoFolder(const Path& folder);

/// The photos in the folder and below, by their suffixes.
std::vector<Path> photosUnder(const Path& folder);

/// A table with a column of photos, one or more of captions, and optionally one of splits.
std::vector<CaptionedImage> readCaptionTable(const Path& file);

} // namespace cnm
