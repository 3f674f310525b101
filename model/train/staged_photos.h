#pragma once

#include "net/caption/region_batch.h"
#include "train/chance.h"
#include "train/samples.h"

namespace cnm {

/// What training knows of one sample's photo, and the model does not.
struct PhotoTruth {
    std::vector<Region> regions;
    std::vector<int64_t> classes; ///< Before any label was dropped; 0 for a hidden region.
    int64_t subject = -1;         ///< The region that the sample's focus is on, if the object has one.
    int64_t absentClass = 0;      ///< All of its boxes are hidden.
};

struct StagedPhotos {
    RegionBatch batch;
    std::vector<PhotoTruth> truths;
};

/// The samples' photos, with regions and labels taken away at random.
StagedPhotos stagePhotos(std::span<const Sample> samples, const TrainingSet& set, const EditSettings& edits,
                         Chance& chance);

} // namespace cnm
