#pragma once

#include "tensor/device.h"
#include "vision/layers/calibration.h"
#include "vision/layers/int8_layers.h"

#include <span>

/// The layers of the pretrained networks. On the CPU their weights are packed once for oneDNN, unless they require
/// gradients. Fine-tuning builds its network anew from such tensors at every step.
namespace cnm::inline vision::frozen {

/// Symmetric maps each channel to between -1 and 1.
enum class Normalisation : uint8_t { ImageNet, Symmetric };

inline constexpr double usualBatchNormEpsilon = 1e-5;

/// A place in a published weights file, such as "encoder.layer.3.".
struct Weights {
    const TensorFile* file = nullptr;
    Compute compute;
    std::string prefix;
    const NamedTensors* tuned = nullptr; ///< Takes precedence over the file.
    Calibration* calibration = nullptr;  ///< Makes convolutions int8, or has them record their ranges.

    [[nodiscard]] Weights operator/(const std::string& child) const
    {
        return {file, compute, prefix + child + ".", tuned, calibration};
    }
    /// In float32, on the device.
    [[nodiscard]] Tensor operator[](const std::string& name) const;
    [[nodiscard]] bool has(const std::string& name) const { return file->contains(prefix + name); }
};

class Linear {
public:
    Linear(const Tensor& weight, const Tensor& bias, const Weights& place);
    explicit Linear(const Weights& weights) : Linear(weights["weight"], weights["bias"], weights) {}

    /// The result has the vision type, or is float32 if the layer is int8.
    Tensor operator()(const Tensor& input, Activation activation = Activation::None) const;
    /// residual + linear(input), in float32.
    [[nodiscard]] Tensor addedTo(const Tensor& residual, const Tensor& input) const;

private:
    at::ScalarType m_type;
    Tensor m_weight;
    Tensor m_bias;
    std::optional<int8::Linear> m_int8; ///< In place of those two.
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

/// A convolution, with the batch norm that follows it folded in. Tensors are channels-last. In int8, results
/// are bytes that only the next convolution, max pooling and numbersOf() can read.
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
    [[nodiscard]] Tensor numbersOf(const Tensor& output) const { return m_int8 ? m_int8->numbersOf(output) : output; }

private:
    Convolution(const Tensor& weight, const std::pair<Tensor, Tensor>& scaleAndShift, const Shape& shape,
                const Weights& place);

    enum class Port : uint8_t { Input, Output, Shortcut };
    [[nodiscard]] Tensor rangeOf(Port port) const;
    /// Returns `values`, which widen that range during calibration.
    [[nodiscard]] Tensor recorded(Port port, Tensor values) const;
    [[nodiscard]] Tensor convolve(const Tensor& input, Activation activation) const;

    Tensor m_weight;
    Tensor m_bias;
    int64_t m_groups;
    std::vector<int64_t> m_stride;
    std::vector<int64_t> m_padding;
    std::optional<int8::Convolution> m_int8; ///< In place of the weight and the bias.
    Tensor m_ranges;                         ///< A column for each port; undefined without a calibration.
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

/// A vision transformer's layer, which normalises before each half.
struct TransformerLayer {
    LayerNorm attentionNorm, feedForwardNorm;
    Linear queryKeyValue, output, widen, narrow;

    Tensor operator()(const Tensor& input, int64_t heads, Activation activation) const;
};

/// The three layers of these names within `place`, as one.
Linear joined(const Weights& place, const std::array<std::string, 3>& names);

/// [photos, 3, side, side] to [photos, patches, 3 x patchSide x patchSide], with the patches row by row.
Tensor patchesOf(const Tensor& images, int64_t patchSide);

} // namespace cnm::inline vision::frozen
