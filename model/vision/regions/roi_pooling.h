#pragma once

#include "tensor/tensor.h"
#include "trace/region.h"

namespace cnm::inline vision {

/// [regions, rows x columns]: each cell's share of each box.
Tensor cellShares(const std::vector<Region>& regions, int64_t rows, int64_t columns);

/// [regions, channels]: the mean of a [rows, columns, channels] grid over each box, with every cell weighted by how
/// much of it the box covers. Boxes are fractions.
Tensor poolRegions(const Tensor& cells, const std::vector<Region>& regions);

} // namespace cnm::inline vision
