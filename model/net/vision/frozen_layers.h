#pragma once

#include "base/pixels.h"
#include "net/device.h"
#include "net/safetensors.h"

/// The layers of the pretrained networks. On the CPU their weights are packed once for oneDNN, unless they require
/// gradients. Fine-tuning builds its network anew from such tensors at every step.
namespace cnm::frozen {

enum class Activation : uint8_t { None, Relu, Gelu };

/// Symmetric maps each channel to between -1 and 1.
enum class Normalisation : uint8_t { ImageNet, Symmetric };

inline constexpr double usualBatchNormEpsilon = 1e-5;

/// A place in a published weights file, such as "encoder.layer.3.".
struct Weights {
    const TensorFile* file = nullptr;
    Compute compute;
    std::string prefix;
    const NamedTensors* tuned = nullptr; ///< Takes precedence over the file.

    [[nodiscard]] Weights operator/(const std::string& child) const
    {
        return {file, compute, prefix + child + ".", tuned};
    }
    /// In float32 on the CPU.
    [[nodiscard]] Tensor operator[](const std::string& name) const;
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

/// With its stored statistics, over [batch, channels, H, W].
class BatchNorm {
public:
    explicit BatchNorm(const Weights& weights);
    Tensor operator()(const Tensor& input) const { return m_shift.addcmul(input, m_scale); }

private:
    Tensor m_scale;
    Tensor m_shift;
};

/// A convolution, with the batch norm that follows it folded in. Tensors are channels-last.
class Convolution {
public:
    struct Shape {
        int64_t inputSide = 0; ///< Any size works, but others may repack the weights at every call.
        int64_t stride = 1;
        int64_t groups = 1;
        bool padded = true; ///< By half the kernel.
    };

    Convolution(const Weights& convolution, const Weights& batchNorm, const Shape& shape,
                double epsilon = usualBatchNormEpsilon);
    /// Without a batch norm or a bias.
    Convolution(const Weights& convolution, const Shape& shape);

    Tensor operator()(const Tensor& input, Activation activation) const;
    /// relu(convolution(input) + shortcut), which may overwrite `shortcut`.
    [[nodiscard]] Tensor addAndRelu(const Tensor& input, const Tensor& shortcut) const;

private:
    Convolution(const Tensor& weight, const std::pair<Tensor, Tensor>& scaleAndShift, const Shape& shape,
                const Compute& compute);

    Tensor m_weight;
    Tensor m_bias;
    int64_t m_groups;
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

/// [1, 3, side, side] in float32 and channels-last.
Tensor normalisedImage(const SquarePixels& pixels, at::Device device,
                       Normalisation normalisation = Normalisation::ImageNet);

} // namespace cnm::frozen
