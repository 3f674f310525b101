#pragma once

#include "base/progress.h"
#include "data/data_set.h"
#include "features/photo_access.h"
#include "spec/catalogue.h"
#include "spec/device_choice.h"

namespace cnm::inline features {

struct FeatureJob {
    DataSource data;
    Path cache; ///< Gets one folder for each split.
    Split split = Split::Train;
    std::string backbone = defaultBackbone;
    int gridSide = 0; ///< Caches a square of cells for the classical decoders in place of regions, unless it is 0.
    Path boxesFrom;   ///< Another cache, whose photos and objects are taken, so that the detector need not run again.
    bool detect = false;     ///< Use the detector for training photos too. The other splits always use it.
    size_t limit = SIZE_MAX; ///< At most this many photos, those with the most captions first.
    ComputeChoice compute;
    PhotoAccess photos;
    std::string detector; ///< For every split, in place of the default one and of annotated boxes; may be empty.
};

struct FeatureReport {
    size_t cached = 0; ///< Photos in the cache now, from this run or earlier ones.
    size_t absent = 0; ///< Images without a photo, or without features to import.
    size_t unreadable = 0;
};

std::vector<std::string> detectorNames();

/// The one that this cache was begun with, or else the default.
std::string backboneOfCache(const Path& cache);

/// Adds the photos that the cache lacks. An unreadable photo is reported to the monitor and skipped.
FeatureReport extractFeatures(const FeatureJob& job, const Monitor& monitor);

} // namespace cnm::inline features
