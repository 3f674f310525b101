#pragma once

#include "tensor/tensor.h"

namespace cnm::inline captioner {

inline constexpr int64_t pairGeometryWidth = 10;

/// [photos, from, to, pairGeometryWidth] for boxes [photos, regions, 4]: the offset, the gap, the overlap and the sizes
/// of each pair, all roughly between -1 and 1.
Tensor pairGeometryOf(const Tensor& boxes);

} // namespace cnm::inline captioner
