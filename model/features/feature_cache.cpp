#include "features/feature_cache.h"

#include "base/digest.h"
#include "base/json/safetensors_header.h"
#include "spec/architecture.h"
#include "text/object_classes.h"
#include "vision/regions/colour_grid.h"
#include "vision/regions/region_proposal.h"

#include <fstream>

namespace cnm::inline features {
namespace {

constexpr int formatWithAttributeSets = 2;
constexpr int formatWithGrids = 3;
constexpr size_t imagesPerPart = 128;
constexpr const char* attributeCounts = "attribute_counts";
constexpr const char* sourceMarks = "sources";
constexpr int64_t marksPerImage = 3;

Path partFile(const Path& folder, int64_t firstId)
{
    return folder / ("part-" + std::to_string(firstId) + ".safetensors");
}

std::set<Path> partsIn(const Path& folder)
{
    std::set<Path> files;
    std::error_code absent;
    for (const auto& entry : std::filesystem::directory_iterator(folder, absent)) {
        if (entry.path().filename().string().starts_with("part-") && entry.path().extension() == ".safetensors") {
            files.insert(entry.path());
        }
    }
    return files;
}

std::string noteOfPart(const Path& file, const char* key)
{
    const Json header = readSafetensorsHeader(file).json;
    return blamingFile(file, "part of a feature cache", [&] { return header.at("__metadata__").value(key, ""); });
}

bool agreeButForPrecision(const FeatureOrigin& one, FeatureOrigin other)
{
    other.precision = one.precision;
    return one == other;
}

} // namespace

std::string noteOfCache(const Path& cache, const char* key)
{
    for (const Split split : {Split::Train, Split::Dev, Split::Val, Split::Test}) {
        for (const Path& file : partsIn(cache / splitName(split))) {
            try {
                if (std::string note = noteOfPart(file, key); !note.empty()) {
                    return note;
                }
            } catch (const DamagedFile&) {
                continue; // It is reported, or made again, when its split is opened.
            }
        }
    }
    return {};
}

FeatureCache::FeatureCache(Path folder, const Monitor* repairs) : m_folder(std::move(folder))
{
    for (const Path& file : partsIn(m_folder)) {
        try {
            addPart(TensorFile(file));
        } catch (const DamagedFile& damage) {
            if (repairs == nullptr) {
                throw Error(std::string(damage.what()) + ", so run cnm features again, which makes it anew");
            }
            repairs->message(std::string(damage.what()) + ", so its features are made again");
            std::filesystem::remove(file);
            *this = FeatureCache(m_folder, repairs);
            return;
        }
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
    if (size() > 0 && !agreeButForPrecision(origin, m_origin)) {
        throw FileError(m_folder, "it holds " + m_origin.backbone + " features " +
                                      (m_origin.gridSide > 0 ? c10::str("on a grid of ", m_origin.gridSide)
                                                             : "with " + m_origin.boxes + " boxes") +
                                      (m_origin.hasAttributeSet ? " and an attribute set" : "") +
                                      ", so choose another folder");
    }
}

bool FeatureCache::isStale(const CaptionedImage& image, bool hasBoxes) const
{
    const auto place = m_images.find(image.id);
    if (place == m_images.end()) {
        return false;
    }
    const auto [photoStamp, photoDigest, boxesDigest] = place->second.marks;
    return (hasBoxes && boxesDigest != 0 && boxesDigest != digestOfBoxes(image.objects)) ||
           (photoDigest != 0 && !image.photo.empty() && photoStamp != stampOfFile(image.photo) &&
            photoDigest != digestOfFile(image.photo));
}

void FeatureCache::requireFresh(const DataSet& data) const
{
    for (const CaptionedImage& image : data.images) {
        if (isStale(image, data.hasBoxes)) {
            throw FileError(m_folder, "its features for " +
                                          (image.photo.empty() ? c10::str("image ", image.id) : image.photo.string()) +
                                          " were made from another photo or other boxes, so run cnm features again");
        }
    }
}

void FeatureCache::remove(const std::set<int64_t>& ids) const
{
    std::map<size_t, std::set<int64_t>> keptByPart;
    for (const int64_t id : ids) {
        keptByPart.try_emplace(m_images.at(id).part);
    }
    for (const auto& [id, place] : m_images) {
        if (keptByPart.contains(place.part) && !ids.contains(id)) {
            keptByPart[place.part].insert(id);
        }
    }
    for (const auto& [part, kept] : keptByPart) {
        FeatureCacheWriter writer(m_folder, m_origin);
        for (const int64_t id : kept) {
            writer.add(id, read(id), m_images.at(id).marks);
        }
        writer.flush();
        if (kept.empty() || partFile(m_folder, *kept.begin()) != m_parts[part].file) {
            std::filesystem::remove(m_parts[part].file);
        }
    }
}

uint64_t FeatureCache::digestFor(const DataSet& data) const
{
    Digest digest;
    digest.add(m_origin.backbone).add(m_origin.boxes).add(m_origin.precision);
    // Imported features have no photo to go by, so those of the first image stand for their source.
    for (bool wantsSample = m_origin.boxes == importedName; const CaptionedImage& image : data.images) {
        if (const auto place = m_images.find(image.id); place != m_images.end()) {
            digest.add(image.id).add(place->second.marks.photoDigest);
            if (std::exchange(wantsSample, false)) {
                const Tensor features = read(image.id).features;
                digest.add({static_cast<const char*>(features.data_ptr()), features.nbytes()});
            }
        }
    }
    return digest.value();
}

void FeatureCache::addPart(const TensorFile& file)
{
    const auto damaged = [&](const std::string& cause) { return DamagedFile(file.path(), cause); };
    file.requireFormat(formatWithGrids);
    FeatureOrigin origin{file.metadata("backbone"), file.metadata("boxes"), file.contains(attributeCounts), 0,
                         noteOfPart(file.path(), "precision")};
    if (origin.boxes == gridName) {
        const Tensor cells = file.tensor("region_counts", {-1}) - 1;
        origin.gridSide = cells.numel() > 0 ? cells[0].clamp(0, maxGridSide * maxGridSide).sqrt().item<int>() : 0;
        if (origin.gridSide == 0 || cells.ne(origin.gridSide * origin.gridSide).any().item<bool>()) {
            throw damaged("its grids are not squares of one size");
        }
    }
    const Tensor features = file.tensor("features", {-1, -1});
    const int64_t rows = features.size(0);
    if (!m_parts.empty() && (!agreeButForPrecision(origin, m_origin) || features.size(1) != m_width)) {
        throw FileError(file.path(), "it was made with another backbone or other boxes than the rest of its folder");
    }
    origin.precision = origin.precision.empty() ? m_origin.precision : origin.precision;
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
    const auto marks = file.contains(sourceMarks)
                           ? toVector<int64_t>(file.tensor(sourceMarks, {std::ssize(ids), marksPerImage}))
                           : std::vector<int64_t>(marksPerImage * ids.size());
    int64_t firstRow = 0;
    for (size_t image = 0; image < ids.size(); ++image) {
        if (forAttributes[image] < 0 || counts[image] <= forAttributes[image] || counts[image] > rows - firstRow) {
            throw damaged("its region counts do not add up");
        }
        const auto mark = [&](size_t which) { return static_cast<uint64_t>(marks[(marksPerImage * image) + which]); };
        m_images[ids[image]] = {
            m_parts.size(), firstRow, counts[image], forAttributes[image], {mark(0), mark(1), mark(2)}};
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

void FeatureCacheWriter::add(int64_t id, RegionSet regions, const SourceDigests& marks)
{
    m_waiting.emplace(id, std::pair(std::move(regions), marks));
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
    std::vector<int64_t> marks;
    for (const auto& [id, entry] : std::exchange(m_waiting, {})) {
        const auto& [set, source] = entry;
        for (const uint64_t mark : {source.photoStamp, source.photoDigest, source.boxesDigest}) {
            marks.push_back(static_cast<int64_t>(mark));
        }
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
    tensors[sourceMarks] = toTensor(marks, {-1, marksPerImage});
    if (m_origin.hasAttributeSet) {
        tensors[attributeCounts] = toTensor(forAttributes);
    }
    const int formatOfRegions = m_origin.hasAttributeSet ? formatWithAttributeSets : 1;
    // An image is in one part only, so its id makes the name unique.
    writeTensorFile(partFile(m_folder, ids.front()), tensors,
                    {{"format", std::to_string(m_origin.boxes == gridName ? formatWithGrids : formatOfRegions)},
                     {"backbone", m_origin.backbone},
                     {"boxes", m_origin.boxes},
                     {"precision", m_origin.precision}});
}

} // namespace cnm::inline features
