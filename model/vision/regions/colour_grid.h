#pragma once

#include "base/pixels.h"
#include "tensor/tensor.h"

namespace cnm::inline vision {

/// Four greys, and ten hues in a dark and a bright shade.
inline constexpr int64_t colourBins = 24;

/// [56, 56, colourBins]: a colour histogram for each cell. DINOv2 was trained to ignore colour, so ATTRIBUTE needs it.
Tensor colourGrid(const PixelSource& photo);

} // namespace cnm::inline vision
