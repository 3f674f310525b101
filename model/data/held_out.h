#pragma once

#include "data/data_set.h"

#include <optional>

namespace cnm::inline data {

/// A feature cache keeps the share that it began with, so that no command scores on what another trained on.
DataSource splitAsCache(DataSource data, const Path& cache);

/// For a command that fills the cache. A new cache gets `asked`, or else the usual share: a fifth of a few photos,
/// falling to a twentieth of 2,000 or more, so that about 100 are held out where that can be. Throws FileError if the
/// cache has begun with another share than `asked`.
DataSource settleHeldOut(DataSource data, const Path& cache, std::optional<int> asked);

/// What a run on some data would get.
struct DataSummary {
    size_t trainingImages = 0;
    size_t trainingCaptions = 0;
    size_t imagesWithoutPhoto = 0; ///< Among the training images.
    size_t heldOutImages = 0;
    int heldOutPercent = 0;
    std::vector<std::string> notes;
};

/// Reads the data once. Throws Error if there is nothing to train on.
DataSummary summariseData(DataSource data, bool takesUsualShare = false);

/// Throws FileError if the dev split of `other` has a training photo of `trained`, by its file's name and size.
void requireUnseenPhotos(const DataSource& other, const DataSource& trained);

} // namespace cnm::inline data
