#pragma once

#include "tensor/tensor.h"

/// Layers that multiply bytes through oneDNN. A `range` is one from Calibration, and an `activation` oneDNN's name.
namespace cnm::inline vision::int8 {

/// A byte stands for step x (byte - zero).
struct Scale {
    explicit Scale(const Tensor& range);

    double step = 1;
    int64_t zero = 0;
};

/// Bytes, with a step for each output.
struct Matrix {
    explicit Matrix(const Tensor& weight);

    Tensor bytes;
    Tensor steps;
    Tensor zeros;
};

/// A transformer's inputs have a few channels far larger than the rest. So each is centred, and half of its size, on a
/// log scale, moves into the weights (Xiao et al. 2023).
class Linear {
public:
    Linear(const Tensor& weight, const Tensor& bias, const Tensor& range);
    Tensor operator()(const Tensor& input, const char* activation, at::ScalarType resultType) const;

private:
    Tensor m_inputFactors;
    Tensor m_inputShifts;
    Matrix m_weight;
    Tensor m_bias;
};

/// Takes numbers or bytes, and gives bytes. The layers that give and take a tensor must know the same range for it.
class Convolution {
public:
    struct Geometry {
        std::vector<int64_t> inputSize;
        std::vector<int64_t> stride;
        std::vector<int64_t> padding;
        int64_t groups = 1;
    };

    Convolution(const Tensor& weight, Tensor bias, Geometry geometry, Scale input, Scale output);

    Tensor operator()(const Tensor& input, const char* activation) const;
    /// Overwrites `shortcut`, whose bytes have this scale.
    [[nodiscard]] Tensor addAndRelu(const Tensor& input, const Tensor& shortcut, Scale scale) const;
    [[nodiscard]] Tensor numbersOf(const Tensor& output) const;

private:
    [[nodiscard]] Tensor bytesOf(const Tensor& input) const;

    Matrix m_weight;
    Tensor m_bias;
    Geometry m_geometry;
    Scale m_input;
    Scale m_output;
};

} // namespace cnm::inline vision::int8
