#pragma once

#include "base/progress.h"
#include "data/data_set.h"
#include "train/photo_access.h"

namespace cnm {

/// Runs the detector and the default backbone in float32 on the first `count` training photos of `data`, and writes
/// the ranges that their int8 layers need into `output`.
void calibrate(const DataSource& data, size_t count, const Path& output, bool overwrites, const PhotoAccess& photos,
               const Monitor& monitor);

} // namespace cnm
