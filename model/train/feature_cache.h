#pragma once

#include "base/error.h"
#include "net/caption/region_embedding.h"
#include "net/vision/region_policy.h"

#include <unordered_map>

namespace cnm {

/// How the features of a cache were made.
struct FeatureOrigin {
    std::string backbone;
    std::string boxes; ///< "annotated", the detector's name, importedName, or gridName.
    bool hasAttributeSet = false;
    int gridSide = 0;

    bool operator==(const FeatureOrigin&) const = default;
};

/// Stands for the backbone and the detector of features that another program made.
inline constexpr const char* importedName = "imported";

/// In place of boxes, for the cells of a feature grid.
inline constexpr const char* gridName = "grid";

/// The features of one split. Only an index is kept in memory, and any thread may read.
class FeatureCache {
public:
    /// Checks every part in `folder`. A folder that is absent is an empty cache.
    explicit FeatureCache(Path folder);

    /// An empty cache is an error that says how to fill it.
    static FeatureCache require(const Path& folder);

    [[nodiscard]] const Path& folder() const { return m_folder; }
    [[nodiscard]] const FeatureOrigin& origin() const { return m_origin; }
    [[nodiscard]] FeatureShape shape() const { return {m_width, m_origin.hasAttributeSet}; }
    [[nodiscard]] size_t size() const { return m_images.size(); }
    [[nodiscard]] bool contains(int64_t id) const { return m_images.contains(id); }

    /// Throws unless the cache is empty or of this origin.
    void requireOrigin(const FeatureOrigin& origin) const;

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

    void add(int64_t id, RegionSet regions);
    /// Writes what is still waiting.
    void flush();

private:
    Path m_folder;
    FeatureOrigin m_origin;
    std::map<int64_t, RegionSet> m_waiting;
};

} // namespace cnm
