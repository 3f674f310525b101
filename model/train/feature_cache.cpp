#include "train/feature_cache.h"

#include "net/vision/colour_grid.h"
#include "net/vision/region_proposal.h"
#include "text/object_classes.h"

#include <fstream>
#include <set>

namespace cnm {
namespace {

constexpr int formatWithAttributeSets = 2;
constexpr int formatWithGrids = 3;
constexpr size_t imagesPerPart = 128;
constexpr const char* attributeCounts = "attribute_counts";

} // namespace

FeatureCache::FeatureCache(Path folder) : m_folder(std::move(folder))
{
    std::set<Path> files;
    std::error_code absent;
    for (const auto& entry : std::filesystem::directory_iterator(m_folder, absent)) {
        if (entry.path().filename().string().starts_with("part-") && entry.path().extension() == ".safetensors") {
            files.insert(entry.path());
        }
    }
    for (const Path& file : files) {
        addPart(TensorFile(file));
    }
}

FeatureCache FeatureCache::require(const Path& folder)
{
    FeatureCache cache(folder);
    if (cache.size() == 0) {
        throw FileError(folder, "there are no features here, so run cnm features for this split first");
    }
    return cache;
}

void FeatureCache::requireOrigin(const FeatureOrigin& origin) const
{
    if (size() > 0 && origin != m_origin) {
        throw FileError(m_folder, "it holds " + m_origin.backbone + " features " +
                                      (m_origin.gridSide > 0 ? c10::str("on a grid of ", m_origin.gridSide)
                                                             : "with " + m_origin.boxes + " boxes") +
                                      (m_origin.hasAttributeSet ? " and an attribute set" : "") +
                                      ", so choose another folder");
    }
}

void FeatureCache::addPart(const TensorFile& file)
{
    const auto damaged = [&](const std::string& cause) {
        return FileError(file.path(), "the file is damaged (" + cause + ")");
    };
    file.requireFormat(formatWithGrids);
    FeatureOrigin origin{file.metadata("backbone"), file.metadata("boxes"), file.contains(attributeCounts)};
    if (origin.boxes == gridName) {
        const Tensor cells = file.tensor("region_counts", {-1}) - 1;
        origin.gridSide = cells.numel() > 0 ? cells[0].clamp(0, maxGridSide * maxGridSide).sqrt().item<int>() : 0;
        if (origin.gridSide == 0 || cells.ne(origin.gridSide * origin.gridSide).any().item<bool>()) {
            throw damaged("its grids are not squares of one size");
        }
    }
    const Tensor& features = file.tensor("features", {-1, -1});
    const int64_t rows = features.size(0);
    if (!m_parts.empty() && (origin != m_origin || features.size(1) != m_width)) {
        throw FileError(file.path(), "it was made with another backbone or other boxes than the rest of its folder");
    }
    m_origin = origin;
    m_width = features.size(1);

    Part part{file.path()};
    const auto locate = [&](const std::string& name, at::ScalarType type, at::IntArrayRef shape) {
        if (file.tensor(name, shape).scalar_type() != type) {
            throw damaged("tensor " + name + " has the wrong type");
        }
        part.offsets[name] = file.offsetOf(name);
    };
    locate("features", at::kHalf, {rows, m_width});
    locate("colours", at::kHalf, {rows, colourBins});
    locate("boxes", at::kFloat, {rows, 4});
    locate("classes", at::kLong, {rows});
    locate("scores", at::kFloat, {rows});
    locate("kinds", at::kByte, {rows});
    if (file.tensor("kinds").ge(regionKindCount).any().item<bool>()) {
        throw damaged("a region is of no known kind");
    }

    const auto ids = toVector<int64_t>(file.tensor("ids", {-1}));
    const auto counts = toVector<int64_t>(file.tensor("region_counts", {std::ssize(ids)}));
    const auto forAttributes = origin.hasAttributeSet
                                   ? toVector<int64_t>(file.tensor(attributeCounts, {std::ssize(ids)}))
                                   : std::vector<int64_t>(ids.size());
    int64_t firstRow = 0;
    for (size_t image = 0; image < ids.size(); ++image) {
        if (forAttributes[image] < 0 || counts[image] <= forAttributes[image] || counts[image] > rows - firstRow) {
            throw damaged("its region counts do not add up");
        }
        m_images[ids[image]] = {m_parts.size(), firstRow, counts[image], forAttributes[image]};
        firstRow += counts[image];
    }
    m_parts.push_back(std::move(part));
}

RegionSet FeatureCache::read(int64_t id) const
{
    const Place& place = m_images.at(id);
    const Part& part = m_parts[place.part];
    std::ifstream stream(part.file, std::ios::binary);
    const auto rowsOf = [&](const char* name, at::ScalarType type, int64_t width) {
        const Tensor rows = at::empty({place.rows, width}, type);
        stream.seekg(static_cast<std::streamoff>(part.offsets.at(name) + (place.firstRow * width * rows.itemsize())));
        if (!stream.read(static_cast<char*>(rows.data_ptr()), static_cast<std::streamsize>(rows.nbytes()))) {
            throw FileError(part.file, "it was removed or changed while it was in use");
        }
        return rows;
    };
    const auto boxes = toVector<float>(rowsOf("boxes", at::kFloat, 4));
    const auto classes = toVector<int64_t>(rowsOf("classes", at::kLong, 1));
    const auto scores = toVector<float>(rowsOf("scores", at::kFloat, 1));
    const auto kinds = toVector<uint8_t>(rowsOf("kinds", at::kByte, 1));
    RegionSet set{
        {}, rowsOf("features", at::kHalf, m_width), rowsOf("colours", at::kHalf, colourBins), place.attributeRows};
    for (size_t row = 0; row < kinds.size(); ++row) {
        const float* box = &boxes[4 * row];
        set.regions.push_back({{box[0], box[1], box[2], box[3]},
                               std::string(objectClassName(classes[row])),
                               scores[row],
                               static_cast<RegionKind>(kinds[row])});
    }
    return set;
}

RegionSet FeatureCache::read(int64_t id, const RegionPolicy& policy) const
{
    return m_origin.boxes == importedName || m_origin.boxes == gridName ? read(id) : chosenRegions(read(id), policy);
}

void FeatureCacheWriter::add(int64_t id, RegionSet regions)
{
    m_waiting.emplace(id, std::move(regions));
    if (m_waiting.size() == imagesPerPart) {
        flush();
    }
}

void FeatureCacheWriter::flush()
{
    if (m_waiting.empty()) {
        return;
    }
    std::vector<int64_t> ids;
    std::vector<int64_t> counts;
    std::vector<int64_t> forAttributes;
    std::vector<float> boxes;
    std::vector<int64_t> classes;
    std::vector<float> scores;
    std::vector<uint8_t> kinds;
    std::vector<Tensor> features;
    std::vector<Tensor> colours;
    for (const auto& [id, set] : std::exchange(m_waiting, {})) {
        ids.push_back(id);
        counts.push_back(std::ssize(set.regions));
        forAttributes.push_back(set.attributeRegions);
        features.push_back(set.features);
        colours.push_back(set.colours);
        for (const Region& region : set.regions) {
            boxes.insert(boxes.end(), {region.box.x, region.box.y, region.box.width, region.box.height});
            classes.push_back(objectClassId(region.label));
            scores.push_back(region.score);
            kinds.push_back(static_cast<uint8_t>(region.kind));
        }
    }
    NamedTensors tensors{
        {"ids", toTensor(ids)},          {"region_counts", toTensor(counts)}, {"boxes", toTensor(boxes, {-1, 4})},
        {"classes", toTensor(classes)},  {"scores", toTensor(scores)},        {"kinds", toTensor(kinds)},
        {"features", at::cat(features)}, {"colours", at::cat(colours)}};
    if (m_origin.hasAttributeSet) {
        tensors[attributeCounts] = toTensor(forAttributes);
    }
    const int formatOfRegions = m_origin.hasAttributeSet ? formatWithAttributeSets : 1;
    // An image is in one part only, so its id makes the name unique.
    writeTensorFile(m_folder / ("part-" + std::to_string(ids.front()) + ".safetensors"), tensors,
                    {{"format", std::to_string(m_origin.boxes == gridName ? formatWithGrids : formatOfRegions)},
                     {"backbone", m_origin.backbone},
                     {"boxes", m_origin.boxes}});
}

} // namespace cnm
