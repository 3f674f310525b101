#pragma once

#include "base/error.h"
#include "base/progress.h"
#include "tensor/tensor.h"

#include <memory>

namespace cnm::inline features {

/// One image's regions as another program saved them.
struct ImportedRegions {
    Tensor features; ///< [regions, channels]
    Tensor corners;  ///< [regions, 4]: x1, y1, x2 and y2 in pixels. Undefined if no boxes were saved.
    float width = 0; ///< Of the photo; 0 if it was not saved.
    float height = 0;
    std::string place; ///< The file, and the line if it has lines, for errors.
};

class FeatureSource {
public:
    virtual ~FeatureSource() = default;

    [[nodiscard]] virtual bool contains(int64_t id) const = 0;
    [[nodiscard]] virtual ImportedRegions read(int64_t id) const = 0;
};

/// The format of bottom-up-attention: id, width, height, box count, boxes and features, the last two as base64.
std::unique_ptr<FeatureSource> openBottomUpTsv(const Path& file, const Monitor& monitor);

/// ID.npz or ID.npy for each image. The boxes for a folder NAME_att are in NAME_box.
std::unique_ptr<FeatureSource> openArrayFolder(const Path& folder);

} // namespace cnm::inline features
