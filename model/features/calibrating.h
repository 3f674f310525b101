#pragma once

#include "base/progress.h"
#include "data/data_set.h"
#include "features/photo_access.h"

namespace cnm::inline features {

/// Runs the detectors in float32 on the first `count` training photos of `data`, and writes
/// the ranges that their int8 convolutions need into `output`.
void calibrate(const DataSource& data, size_t count, const Path& output, bool overwrites, const PhotoAccess& photos,
               const Monitor& monitor);

} // namespace cnm::inline features
