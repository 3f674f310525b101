#pragma once

#include "base/progress.h"
#include "data/data_set.h"
#include "spec/region_policy.h"
#include "tensor/safetensors.h"
#include "vision/regions/region_set.h"

#include <set>
#include <unordered_map>

namespace cnm::inline features {

/// How the features of a cache were made.
struct FeatureOrigin {
    std::string backbone;
    std::string boxes; ///< "annotated", the detector's name, importedName, or gridName.
    bool hasAttributeSet = false;
    int gridSide = 0;
    std::string precision; ///< Empty if it was not recorded. The parts of one cache may differ in it.

    bool operator==(const FeatureOrigin&) const = default;
};

/// What one image's features were made from. Each is 0 if it was not recorded.
struct SourceDigests {
    uint64_t photoStamp = 0;
    uint64_t photoDigest = 0;
    uint64_t boxesDigest = 0; ///< Of annotated boxes.
};

/// Stands for the backbone and the detector of features that another program made.
inline constexpr const char* importedName = "imported";

/// In place of boxes, for the cells of a feature grid.
inline constexpr const char* gridName = "grid";

/// The features of one split. Only an index is kept in memory, and any thread may read.
class FeatureCache {
public:
    /// Checks every part in `folder`. A folder that is absent is an empty cache. A damaged part is an error, unless
    /// there is
    /// a monitor to tell that it was removed, for a caller that then fills the cache.
    explicit FeatureCache(Path folder, const Monitor* repairs = nullptr);

    /// An empty cache is an error that says how to fill it.
    static FeatureCache require(const Path& folder);

    [[nodiscard]] const Path& folder() const { return m_folder; }
    [[nodiscard]] const FeatureOrigin& origin() const { return m_origin; }
    [[nodiscard]] FeatureShape shape() const { return {m_width, m_origin.hasAttributeSet}; }
    [[nodiscard]] size_t size() const { return m_images.size(); }
    [[nodiscard]] bool contains(int64_t id) const { return m_images.contains(id); }

    /// Throws unless the cache is empty or of this origin.
    void requireOrigin(const FeatureOrigin& origin) const;

    /// Throws if a photo or its boxes have changed since their features were made. An absent photo is trusted.
    void requireFresh(const DataSet& data) const;
    [[nodiscard]] bool isStale(const CaptionedImage& image, bool hasBoxes) const;
    /// Removes these images' features from the folder, after which this object must not be used.
    void remove(const std::set<int64_t>& ids) const;

    /// Of which of these images have features, and of what those were made from.
    [[nodiscard]] uint64_t digestFor(const DataSet& data) const;

    /// Every candidate region of the image.
    [[nodiscard]] RegionSet read(int64_t id) const;
    /// The regions that a model gets. It gets all that were imported, and all cells of a grid.
    [[nodiscard]] RegionSet read(int64_t id, const RegionPolicy& policy) const;

private:
    struct Part {
        Path file;
        std::map<std::string, uint64_t> offsets;
    };
    struct Place {
        size_t part = 0;
        int64_t firstRow = 0;
        int64_t rows = 0;
        int64_t attributeRows = 0;
        SourceDigests marks;
    };

    void addPart(const TensorFile& file);

    Path m_folder;
    FeatureOrigin m_origin;
    int64_t m_width = 0;
    std::vector<Part> m_parts;
    std::unordered_map<int64_t, Place> m_images;
};

/// Adds images to a cache, in parts that are written whole or not at all. A kill costs only the part in the making.
class FeatureCacheWriter {
public:
    FeatureCacheWriter(Path folder, FeatureOrigin origin) : m_folder(std::move(folder)), m_origin(std::move(origin)) {}

    void add(int64_t id, RegionSet regions, const SourceDigests& marks = {});
    /// Writes what is still waiting.
    void flush();

private:
    Path m_folder;
    FeatureOrigin m_origin;
    std::map<int64_t, std::pair<RegionSet, SourceDigests>> m_waiting;
};

/// The "backbone" or "precision" of the first sound part in the cache that has it recorded, or empty.
std::string noteOfCache(const Path& cache, const char* key);

} // namespace cnm::inline features
