#pragma once

#include "tensor/tensor.h"
#include "trace/region.h"

namespace cnm::inline vision {

/// Tiles the photo with up to `count` rectangles, each as uniform in features as straight cuts allow: sky above, grass
/// below. `grid` is [rows, columns, channels], and the boxes are fractions.
std::vector<Box> uniformAreas(const Tensor& grid, size_t count);

} // namespace cnm::inline vision
