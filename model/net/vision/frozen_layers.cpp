#include "net/vision/frozen_layers.h"

#include "net/one_dnn.h"

#include <ATen/ops/conv2d.h>
#include <ATen/ops/gelu.h>
#include <ATen/ops/scaled_dot_product_attention.h>

namespace cnm::frozen {
namespace {

constexpr int64_t typicalTokenCount = 256;

bool canPack(const Tensor& weight, const Compute& compute)
{
    return !weight.requires_grad() && compute.device.is_cpu() &&
           (compute.visionType == at::kFloat || processorHasBFloat16()) && hasOneDnn();
}

const char* oneDnnName(Activation activation)
{
    constexpr std::array names{"none", "relu", "gelu"};
    return names.at(static_cast<size_t>(activation));
}

std::vector<int64_t> noDilation()
{
    return {1, 1};
}

Tensor activate(const Tensor& input, Activation activation)
{
    if (activation == Activation::None) {
        return input;
    }
    return activation == Activation::Relu ? input.relu() : at::gelu(input);
}

std::pair<Tensor, Tensor> scaleAndShiftOf(const Weights& batchNorm, double epsilon)
{
    const Tensor scale = batchNorm["weight"] * (batchNorm["running_var"] + epsilon).rsqrt();
    return {scale, batchNorm["bias"] - batchNorm["running_mean"] * scale};
}

} // namespace

Tensor Weights::operator[](const std::string& name) const
{
    if (tuned != nullptr && tuned->contains(prefix + name)) {
        const Tensor& own = tuned->at(prefix + name);
        (void)file->tensor(prefix + name, own.sizes());
        return own.cpu();
    }
    return file->tensor(prefix + name).to(at::kFloat);
}

Linear::Linear(const Tensor& weight, const Tensor& bias, const Compute& compute)
    : m_weight(weight.to(compute.device, compute.visionType)), m_bias(bias.to(compute.device, compute.visionType))
{
    if (canPack(m_weight, compute)) {
        m_weight = packedMatrix(m_weight, typicalTokenCount);
    }
}

Tensor Linear::operator()(const Tensor& input, Activation activation) const
{
    const Tensor typed = input.to(m_bias.scalar_type());
    if (!m_weight.is_mkldnn()) {
        return activate(at::linear(typed, m_weight, m_bias), activation);
    }
    return applyLinear(typed, m_weight, m_bias, oneDnnName(activation));
}

BatchNorm::BatchNorm(const Weights& weights)
{
    const auto [scale, shift] = scaleAndShiftOf(weights, usualBatchNormEpsilon);
    m_scale = scale.view({1, -1, 1, 1}).to(weights.compute.device, weights.compute.visionType);
    m_shift = shift.view({1, -1, 1, 1}).to(weights.compute.device, weights.compute.visionType);
}

Convolution::Convolution(const Weights& convolution, const Weights& batchNorm, const Shape& shape, double epsilon)
    : Convolution(convolution["weight"], scaleAndShiftOf(batchNorm, epsilon), shape, convolution.compute)
{
}

Convolution::Convolution(const Weights& convolution, const Shape& shape)
    : Convolution(convolution["weight"], {at::ones({1}), at::zeros({convolution["weight"].size(0)})}, shape,
                  convolution.compute)
{
}

Convolution::Convolution(const Tensor& weight, const std::pair<Tensor, Tensor>& scaleAndShift, const Shape& shape,
                         const Compute& compute)
    : m_weight((weight * scaleAndShift.first.view({-1, 1, 1, 1}))
                   .to(compute.device, compute.visionType)
                   .contiguous(at::MemoryFormat::ChannelsLast)),
      m_bias(scaleAndShift.second.to(compute.device, compute.visionType)), m_groups(shape.groups),
      m_stride{shape.stride, shape.stride},
      m_padding{shape.padded ? weight.size(2) / 2 : 0, shape.padded ? weight.size(3) / 2 : 0}
{
    if (canPack(m_weight, compute)) {
        const std::vector<int64_t> inputSize{1, m_weight.size(1) * m_groups, shape.inputSide, shape.inputSide};
        m_weight = callOneDnn("mkldnn::_reorder_convolution_weight", "",
                              {m_weight, m_padding, m_stride, noDilation(), m_groups, inputSize});
    }
}

Tensor Convolution::operator()(const Tensor& input, Activation activation) const
{
    const Tensor typed = input.to(m_bias.scalar_type());
    if (!m_weight.is_mkldnn()) {
        return activate(at::conv2d(typed, m_weight, m_bias, m_stride, m_padding, noDilation(), m_groups), activation);
    }
    return callOneDnn("mkldnn::_convolution_pointwise", "",
                      {typed,
                       m_weight,
                       m_bias,
                       m_padding,
                       m_stride,
                       noDilation(),
                       m_groups,
                       oneDnnName(activation),
                       noScalars(),
                       {}});
}

Tensor Convolution::addAndRelu(const Tensor& input, const Tensor& shortcut) const
{
    if (!m_weight.is_mkldnn()) {
        return (*this)(input, Activation::None).add_(shortcut).relu_();
    }
    const auto type = m_bias.scalar_type();
    return callOneDnn("mkldnn::_convolution_pointwise_", "binary",
                      {shortcut.to(type),
                       input.to(type),
                       m_weight,
                       m_bias,
                       m_padding,
                       m_stride,
                       noDilation(),
                       m_groups,
                       "add",
                       {},
                       "relu",
                       noScalars(),
                       {}});
}

LayerNorm::LayerNorm(const Weights& weights, double epsilon)
    : m_weight(weights["weight"].to(weights.compute.device)), m_bias(weights["bias"].to(weights.compute.device)),
      m_epsilon(epsilon)
{
}

Tensor LayerNorm::operator()(const Tensor& input) const
{
    return at::layer_norm(input, m_weight.sizes(), m_weight, m_bias, m_epsilon);
}

Tensor attend(const Tensor& queries, const Tensor& keys, const Tensor& values, int64_t heads)
{
    const auto byHead = [heads](const Tensor& tokens) { return tokens.unflatten(2, {heads, -1}).transpose(1, 2); };
    return at::scaled_dot_product_attention(byHead(queries), byHead(keys), byHead(values)).transpose(1, 2).flatten(2);
}

Tensor normalisedImage(const SquarePixels& pixels, at::Device device, Normalisation normalisation)
{
    const Tensor image = toTensor(pixels.rgb, {1, pixels.side, pixels.side, 3}).to(device).to(at::kFloat).div_(255);
    if (normalisation == Normalisation::Symmetric) {
        return image.mul_(2).sub_(1).permute({0, 3, 1, 2});
    }
    const Tensor mean = toTensor<float>({0.485F, 0.456F, 0.406F}).to(device);
    const Tensor deviation = toTensor<float>({0.229F, 0.224F, 0.225F}).to(device);
    return image.sub_(mean).div_(deviation).permute({0, 3, 1, 2});
}

} // namespace cnm::frozen
