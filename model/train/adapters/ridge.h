#pragma once

#include "tensor/safetensors.h"

namespace cnm::inline train {

/// targets = ((inputs - mean) * scale) weight' + bias
struct LinearFit {
    Tensor mean;
    Tensor scale;
    Tensor weight;
    Tensor bias;
};

/// Ridge regression on rows that arrive in pieces. It keeps their sums only, so any number of them fits in memory.
class Ridge {
public:
    /// [rows, inputs] and [rows, outputs].
    void add(const Tensor& inputs, const Tensor& targets);

    /// Regression shrinks its predictions towards the mean, which a network reads as a faint picture. These are scaled
    /// back to the spread of the targets.
    [[nodiscard]] LinearFit solve();

    /// All that it has been given, for restore(). It must have been given something.
    [[nodiscard]] NamedTensors state(const std::string& name);
    void restore(const TensorFile& file, const std::string& name);

private:
    void absorbWaiting();

    std::vector<Tensor> m_waiting; ///< Rows of inputs, targets and a 1.
    int64_t m_waitingRows = 0;
    int64_t m_inputs = 0;
    Tensor m_products;
};

} // namespace cnm::inline train
