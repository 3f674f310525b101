#pragma once

#include "data/data_set.h"

#include <map>

namespace cnm::inline data {

bool isCocoFolder(const Path& folder);

/// Reads annotations/captions_SPLIT[YEAR].json, or image_info_test[YEAR].json, and instances_SPLIT[YEAR].json if it is
/// there. `split` is not Dev.
DataSet readCocoFolder(const DataSource& data, Split split, Boxes boxes);

/// One file: COCO captions, all for training, or Karpathy's dataset_*.json with its splits. Nothing for JSON without
/// their list of images.
std::optional<DataSet> readCaptionJson(const DataSource& file);

/// The annotated boxes of every image of a COCO instances file, as fractions. Crowds are left out.
std::map<int64_t, CaptionedImage> readInstances(const Path& file);

/// "train", "restval", "val", "dev" or "test" as a data file spells them. Throws Error.
Split markedSplit(const std::string& name);

} // namespace cnm::inline data
