#pragma once

#include "data/data_set.h"

#include <map>

/// People's own pictures. A photo's id comes from its name and its size, so a replaced photo gets new features.
namespace cnm {

/// Photos in the folder and below, each with its captions in NAME.txt, one to a line. Without any such file, the
/// folder's one CSV is read. Photos without a caption are the test split.
std::vector<CaptionedImage> readPhotoFolder(const Path& folder);

/// The photos in the folder and below, by their suffixes.
std::vector<Path> photosUnder(const Path& folder);

/// A table with a column of photos, one or more of captions, and optionally one of splits.
std::vector<CaptionedImage> readCaptionTable(const Path& file);

/// The captions in a text file, one to a line.
std::vector<std::string> captionsIn(const Path& file);

/// Whether the suffix is one that photos have.
bool hasPhotoSuffix(const Path& file);

using CaptionsByName = std::map<std::string, std::vector<std::string>>;

/// Such a table by what its photo column says, which may also be image_id. The photos need not be there.
CaptionsByName readCaptionRows(const Path& file);

/// The .txt files in the folder and below, by their paths within it without ".txt".
CaptionsByName readCaptionTexts(const Path& folder);

} // namespace cnm
