#pragma once

#include "tensor/tensor.h"

namespace cnm::inline vision::frozen {

/// Multi-head attention over [batch, tokens, width]. On the CPU, the result may be float32 whatever the inputs are.
Tensor attend(const Tensor& queries, const Tensor& keys, const Tensor& values, int64_t heads);

} // namespace cnm::inline vision::frozen
