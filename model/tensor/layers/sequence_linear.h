#pragma once

#include "tensor/tensor.h"

#include <ATen/core/List.h>

#include <optional>

namespace cnm::inline tensor {

/// A linear layer for use at every word of a sequence. Plain autograd would write and add a whole weight gradient at
/// each word; this collects the words' inputs and gradients, and multiplies them once.
class SequenceLinear {
public:
    SequenceLinear() = default;
    SequenceLinear(Tensor weight, Tensor bias);

    /// `input` is [rows, inputs].
    Tensor operator()(const Tensor& input) const;

private:
    Tensor m_weight;
    Tensor m_bias;
    Tensor m_reduced;                        ///< The weight in bfloat16, if Bfloat16Scope suit it.
    std::optional<c10::List<Tensor>> m_uses; ///< Absent when no gradient is wanted.
};

/// One use of a layer on [..., inputs], which heeds Bfloat16Scope and takes a packed matrix too.
Tensor linearOnce(const Tensor& input, const Tensor& weight, const Tensor& bias);

} // namespace cnm::inline tensor
