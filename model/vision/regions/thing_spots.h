#pragma once

#include "tensor/tensor.h"
#include "trace/region.h"

namespace cnm::inline vision {

/// Gives each region but the whole picture its spot. `cells` is a backbone's [rows, columns, channels], and the boxes
/// are fractions. A cell belongs to the tightest box that holds the cells which look like it: a dog's fur is all
/// inside the dog's box, while the grass between its legs goes on outside.
void addSpots(const Tensor& cells, std::vector<Region>& regions);

} // namespace cnm::inline vision
