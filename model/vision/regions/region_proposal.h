#pragma once

#include "spec/region_policy.h"
#include "vision/backbones/backbone.h"
#include "vision/regions/region_set.h"

namespace cnm::inline vision {

/// Detections under this score are never candidates.
inline constexpr float minCandidateScore = 0.5F;

/// What the pretrained networks made of one photo.
struct EncodedPhoto {
    std::vector<Region> objects;
    FeatureGrid grid;
};

/// [regions, channels]. Region 0 must be the whole picture.
Tensor featuresOf(const FeatureGrid& grid, const std::vector<Region>& regions);

/// With their features and colours.
RegionSet pooledRegions(const std::vector<Region>& regions, const PixelSource& photo, const FeatureGrid& grid);

/// Orders objects so that any cut keeps variety: the largest of each class first, then the second largest of each.
/// Specks are dropped, since the detector does not find them.
std::vector<Region> rankObjects(std::vector<Region> objects);

/// For each of some photos that one backbone saw, everything that a policy may choose from: the whole picture, the
/// ranked objects, and uniform areas. This is what the feature cache stores, so one cache serves every policy. Unless
/// `gridSide` is 0, it is what a classical decoder reads instead: the whole picture, then a square of cells, row by
/// row.
std::vector<RegionSet> candidatesOfAll(std::span<const EncodedPhoto> encodedPhotos, std::span<const PixelSource> photos,
                                       int gridSide);

/// The candidates that the captioner gets: the whole picture, then objects, then backgrounds.
RegionSet chosenRegions(const RegionSet& candidates, const RegionPolicy& policy);

/// Those, or all of a square of cells.
RegionSet regionsToRead(const RegionSet& candidates, int gridSide, const RegionPolicy& policy);

/// Adds the user's boxes, as fractions, after the regions of `chosen`.
RegionSet withDrawnRegions(const RegionSet& chosen, const std::vector<Box>& boxes, const PixelSource& photo,
                           const FeatureGrid& grid);

} // namespace cnm::inline vision
