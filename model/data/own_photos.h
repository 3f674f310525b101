#pragma once

#include "data/data_set.h"

#include <map>

/// People's own pictures. A photo's id comes from its name and its size.
namespace cnm::inline data {

/// Photos in the folder and below, each with its captions beside or inside it. Where no photo has them in a text file,
/// the folder's one CSV goes first. Photos without a caption are the test split.
DataSet readPhotoFolder(const DataSource& folder);

/// The photos of a caption table.
DataSet readPhotoTable(const DataSource& file);

/// The photos in the folder and below, by their suffixes.
std::vector<Path> photosUnder(const Path& folder);

/// The captions of the .txt files in the folder and below, by their paths within it. Each is one to a line.
std::map<Path, std::vector<std::string>> readCaptionTexts(const Path& folder);

} // namespace cnm::inline data
