#pragma once

#include "features/feature_extraction.h"

namespace cnm::inline features {

struct ImportJob {
    DataSource data;
    Path cache;
    std::vector<Split> splits;
    std::vector<Path> objects;    ///< Bottom-up TSV files, or folders of npz or npy files.
    std::vector<Path> attributes; ///< The same from a detector of attributes; may be empty.
    size_t limit = SIZE_MAX;
};

/// Copies another program's features into the cache, where training reads them quickly and at half the size. Region 0
/// gets the mean of an image's regions. There is one report for each split.
std::vector<FeatureReport> importFeatures(const ImportJob& job, const Monitor& monitor);

} // namespace cnm::inline features
