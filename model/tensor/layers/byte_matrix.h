#pragma once

#include "tensor/tensor.h"

/// A beam's few rows meet every weight at every word, so reading the weights takes longer than multiplying them. Stored
/// models have a byte for each, and these functions use them as they are, with 16 bits for the rows that meet them.
namespace cnm::inline tensor {

/// From [outputs, inputs] bytes and a scale for each row. Only timesByteMatrix() can use the result.
Tensor byteMatrix(const Tensor& bytes, const Tensor& scales);

inline bool isByteMatrix(const Tensor& weight)
{
    return weight.scalar_type() == at::kInt;
}

/// As at::linear(), on the CPU.
Tensor timesByteMatrix(const Tensor& input, const Tensor& matrix, const Tensor& bias);

} // namespace cnm::inline tensor
