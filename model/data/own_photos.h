#pragma once

#include "data/data_set.h"

namespace cnm::inline data {

/// The photos of anything that readCaptionTable() takes. A photo's id comes from its name and its size, and one without
/// a caption is of the test split.
DataSet readOwnPhotos(const DataSource& source);

} // namespace cnm::inline data
