#pragma once

#include "base/error.h"
#include "net/vision/region_set.h"

namespace cnm {

/// How the features of a cache were made.
struct FeatureOrigin {
    std::string backbone;
    std::string boxes; ///< "annotated", or the detector's name.

    bool operator==(const FeatureOrigin&) const = default;
};

using RegionsById = std::map<int64_t, RegionSet>;

struct CachedFeatures {
    FeatureOrigin origin;
    RegionsById images;
};

/// Reads every part in `folder`. A folder that is absent is an empty cache.
CachedFeatures readFeatureCache(const Path& folder);

/// Like readFeatureCache, but an empty cache is an error that says how to fill it.
CachedFeatures requireFeatureCache(const Path& folder);

/// Adds one part. Parts are written whole or not at all, so a kill costs only the part in the making.
void addToFeatureCache(const Path& folder, const CachedFeatures& part);

} // namespace cnm
