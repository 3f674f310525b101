#pragma once

#include "tensor/tensor.h"

namespace cnm::inline tensor {

/// A float tensor on the CPU as a list of the vectors along its last dimension, for the loops of cpu_loops.h.
struct RowPointers {
    explicit RowPointers(const Tensor& values)
        : tensor(values.contiguous()), width(tensor.size(-1)), data(tensor.data_ptr<float>())
    {
    }
    float* operator[](int64_t index) const { return data + (index * width); }

    Tensor tensor;
    int64_t width;
    float* data;
};

} // namespace cnm::inline tensor
