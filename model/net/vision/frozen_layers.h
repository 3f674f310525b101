#pragma once

#include "base/pixels.h"
#include "net/device.h"
#include "net/safetensors.h"

/// Inference-only layers of the pretrained networks. On the CPU their weights are packed once for oneDNN.
namespace cnm::frozen {

enum class Activation : uint8_t { None, Relu, Gelu };

/// A place in a published weights file, such as "encoder.layer.3.".
struct Weights {
    const TensorFile* file = nullptr;
    Compute compute;
    std::string prefix;

    [[nodiscard]] Weights operator/(const std::string& child) const { return {file, compute, prefix + child + "."}; }
    [[nodiscard]] Tensor operator[](const std::string& name) const
    {
        return file->tensor(prefix + name).to(at::kFloat);
    }
    [[nodiscard]] bool has(const std::string& name) const { return file->contains(prefix + name); }
};

class Linear {
public:
    Linear(const Tensor& weight, const Tensor& bias, const Compute& compute);
    explicit Linear(const Weights& weights) : Linear(weights["weight"], weights["bias"], weights.compute) {}

    /// The result has the vision type.
    Tensor operator()(const Tensor& input, Activation activation = Activation::None) const;

private:
    Tensor m_weight;
    Tensor m_bias;
};

/// A convolution with its batch norm folded in. Tensors are channels-last.
class Convolution {
public:
    /// Any input size works, but the weights are packed for `inputSide`; others may repack them at every call.
    Convolution(const Weights& convolution, const Weights& batchNorm, int64_t stride, int64_t inputSide);

    Tensor operator()(const Tensor& input, Activation activation) const;
    /// relu(convolution(input) + shortcut)
    [[nodiscard]] Tensor addAndRelu(const Tensor& input, const Tensor& shortcut) const;

private:
    Tensor m_weight;
    Tensor m_bias;
    std::vector<int64_t> m_stride;
    std::vector<int64_t> m_padding;
};

/// Always float32, like the residual stream that it reads.
class LayerNorm {
public:
    LayerNorm(const Weights& weights, double epsilon);
    Tensor operator()(const Tensor& input) const;

private:
    Tensor m_weight;
    Tensor m_bias;
    double m_epsilon;
};

/// Multi-head attention over [batch, tokens, width].
Tensor attend(const Tensor& queries, const Tensor& keys, const Tensor& values, int64_t heads);

/// [1, 3, side, side] in float32 and channels-last, normalised with ImageNet's mean and deviation.
Tensor normalisedImage(const SquarePixels& pixels, at::Device device);

} // namespace cnm::frozen
