#pragma once

#include "tensor/tensor.h"

namespace cnm::inline captioner {

/// Multiplies each row by its own photo's matrices: [rows, sets, k] and [photos, sets, k, n] give [rows, sets, n].
Tensor timesOwnPhoto(const Tensor& rows, const Tensor& matrices, const Tensor& photoOfRow);

} // namespace cnm::inline captioner
