#pragma once

#include "base/pixels.h"
#include "base/progress.h"
#include "data/data_set.h"
#include "net/device_choice.h"

namespace cnm {

struct FeatureJob {
    Path data;  ///< Anything that readDataSet() takes.
    Path cache; ///< Gets one folder for each split.
    Split split = Split::Train;
    std::string backbone = "dinov2_small";
    bool detect = false;     ///< Use the detector for training photos too. The other splits always use it.
    size_t limit = SIZE_MAX; ///< At most this many photos, those with the most captions first.
    ComputeChoice compute;
    std::function<PixelSource(const Path&)> openPhoto;
    std::function<Path(const std::string& network)> findWeights;
};

struct FeatureReport {
    size_t cached = 0; ///< Photos in the cache now, from this run or earlier ones.
    size_t absent = 0; ///< Images without a photo, or without features to import.
    size_t unreadable = 0;
};

/// Adds the photos that the cache lacks. An unreadable photo is reported to the monitor and skipped.
FeatureReport extractFeatures(const FeatureJob& job, const Monitor& monitor);

} // namespace cnm
