#pragma once

#include "train/batches/random.h"
#include "train/batches/samples.h"
#include "vision/regions/region_batch.h"

namespace cnm::inline train {

/// What training knows of one sample's photo, and the model does not.
struct PhotoTruth {
    std::vector<Region> regions;
    std::vector<int64_t> classes; ///< Before any label was dropped; 0 for a hidden region.
    int64_t subject = -1;         ///< The region that the sample's focus is on, if the object has one.
    int64_t absentClass = 0;      ///< All of its boxes are hidden.
};

struct MaskedPhotos {
    RegionBatch batch;
    std::vector<PhotoTruth> truths;
};

/// The samples' photos, with regions and labels taken away at random.
MaskedPhotos maskPhotos(std::span<const Sample> samples, const TrainingSet& set, const EditSettings& edits,
                        Random& random);

} // namespace cnm::inline train
