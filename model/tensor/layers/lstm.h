#pragma once

#include "tensor/tensor.h"

namespace cnm::inline tensor {

struct LstmState {
    Tensor hidden;
    Tensor cell;
};

/// One LSTM step from its [rows, 4 x width] gate inputs: in one pass on the CPU, and elsewhere by the next function.
LstmState advanceLstm(const Tensor& gates, const LstmState& before);

LstmState advanceLstmWithTensorOperations(const Tensor& gates, const LstmState& before);

} // namespace cnm::inline tensor
