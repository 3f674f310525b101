#pragma once

#include "base/pixels.h"
#include "trace/region.h"

namespace cnm::inline vision {

/// The photo with these boxes, which are fractions, painted in erasedGrey.
PixelSource withoutBoxes(PixelSource photo, std::vector<Box> boxes);

} // namespace cnm::inline vision
