#include "train/feature_cache.h"

#include "net/safetensors.h"
#include "net/vision/colour_grid.h"
#include "text/object_classes.h"

#include <set>

namespace cnm {
namespace {

constexpr int cacheFormat = 1;

void readPart(const TensorFile& file, RegionsById& images)
{
    const auto ids = toVector<int64_t>(file.tensor("ids", {-1}));
    const auto counts = toVector<int64_t>(file.tensor("region_counts", {std::ssize(ids)}));
    const Tensor& features = file.tensor("features", {-1, -1});
    const int64_t rows = features.size(0);
    const Tensor& colours = file.tensor("colours", {rows, colourBins});
    const auto boxes = toVector<float>(file.tensor("boxes", {rows, 4}));
    const auto classes = toVector<int64_t>(file.tensor("classes", {rows}));
    const auto scores = toVector<float>(file.tensor("scores", {rows}));
    const auto kinds = toVector<uint8_t>(file.tensor("kinds", {rows}));

    int64_t begin = 0;
    for (size_t image = 0; image < ids.size(); ++image) {
        if (counts[image] < 1 || counts[image] > rows - begin) {
            throw FileError(file.path(), "the file is damaged (its region counts do not add up)");
        }
        const int64_t end = begin + counts[image];
        RegionSet set{{}, features.slice(0, begin, end), colours.slice(0, begin, end)};
        for (auto row = static_cast<size_t>(begin); std::cmp_less(row, end); ++row) {
            if (kinds[row] >= regionKindCount) {
                throw FileError(file.path(), "the file is damaged (a region is of no known kind)");
            }
            const float* box = &boxes[4 * row];
            set.regions.push_back({{box[0], box[1], box[2], box[3]},
                                   std::string(objectClassName(classes[row])),
                                   scores[row],
                                   static_cast<RegionKind>(kinds[row])});
        }
        images.insert_or_assign(ids[image], std::move(set));
        begin = end;
    }
}

} // namespace

CachedFeatures readFeatureCache(const Path& folder)
{
    std::set<Path> parts;
    std::error_code absent;
    for (const auto& entry : std::filesystem::directory_iterator(folder, absent)) {
        if (entry.path().filename().string().starts_with("part-") && entry.path().extension() == ".safetensors") {
            parts.insert(entry.path());
        }
    }
    CachedFeatures cache;
    for (const Path& part : parts) {
        const TensorFile file(part);
        file.requireFormat(cacheFormat);
        const FeatureOrigin origin{file.metadata("backbone"), file.metadata("boxes")};
        if (!cache.images.empty() && origin != cache.origin) {
            throw FileError(part, "it was made with another backbone or other boxes than the rest of its folder");
        }
        cache.origin = origin;
        readPart(file, cache.images);
    }
    return cache;
}

CachedFeatures requireFeatureCache(const Path& folder)
{
    CachedFeatures cache = readFeatureCache(folder);
    if (cache.images.empty()) {
        throw FileError(folder, "there are no features here, so run cnm features for this split first");
    }
    return cache;
}

void addToFeatureCache(const Path& folder, const CachedFeatures& part)
{
    std::vector<int64_t> ids;
    std::vector<int64_t> counts;
    std::vector<float> boxes;
    std::vector<int64_t> classes;
    std::vector<float> scores;
    std::vector<uint8_t> kinds;
    std::vector<Tensor> features;
    std::vector<Tensor> colours;
    for (const auto& [id, set] : part.images) {
        ids.push_back(id);
        counts.push_back(std::ssize(set.regions));
        features.push_back(set.features);
        colours.push_back(set.colours);
        for (const Region& region : set.regions) {
            boxes.insert(boxes.end(), {region.box.x, region.box.y, region.box.width, region.box.height});
            classes.push_back(objectClassId(region.label));
            scores.push_back(region.score);
            kinds.push_back(static_cast<uint8_t>(region.kind));
        }
    }
    // An image is in one part only, so its id makes the name unique.
    writeTensorFile(
        folder / ("part-" + std::to_string(ids.at(0)) + ".safetensors"),
        {{"ids", toTensor(ids)},
         {"region_counts", toTensor(counts)},
         {"boxes", toTensor(boxes, {-1, 4})},
         {"classes", toTensor(classes)},
         {"scores", toTensor(scores)},
         {"kinds", toTensor(kinds)},
         {"features", at::cat(features)},
         {"colours", at::cat(colours)}},
        {{"format", std::to_string(cacheFormat)}, {"backbone", part.origin.backbone}, {"boxes", part.origin.boxes}});
}

} // namespace cnm
