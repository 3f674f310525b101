#pragma once

#include "features/feature_cache.h"
#include "features/feature_extraction.h"
#include "tensor/device.h"

namespace cnm::inline features {

/// One photo of a cache, with the stored features of the whole picture, which do not depend on the detector.
struct CachedSample {
    PixelSource photo;
    Tensor features;
};

/// From the job's own split, whose `cache` and `data` these are, or else from another. Nothing if no photo is at hand.
std::optional<CachedSample> sampleOfCache(const FeatureJob& job, const FeatureCache& cache, const DataSet& data);

/// The device in the precision that gives the sample's features again, since the name that a cache records is not
/// enough: int8 differs between versions and processors. Throws if there is none, or if the job demands another.
Compute inPrecisionOfCache(const Compute& chosen, const FeatureJob& job, const std::optional<CachedSample>& sample,
                           const Monitor& monitor);

} // namespace cnm::inline features
