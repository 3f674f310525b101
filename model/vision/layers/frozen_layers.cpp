#include "vision/layers/frozen_layers.h"

#include "tensor/one_dnn.h"
#include "tensor/processor.h"
#include "vision/layers/head_attention.h"

#include <ATen/ops/conv2d.h>
#include <ATen/ops/cudnn_convolution_add_relu.h>
#include <ATen/ops/cudnn_convolution_relu.h>
#include <ATen/ops/gelu.h>

namespace cnm::inline vision::frozen {
namespace {

constexpr int64_t typicalTokenCount = 256;

bool canPack(const Tensor& weight, const Compute& compute)
{
    return !weight.requires_grad() && compute.device.is_cpu() &&
           (compute.visionType == at::kFloat || (compute.visionType == at::kBFloat16 && processorHasBFloat16())) &&
           hasOneDnn();
}

/// A bias and a ReLU on their own take up to five times as long as the convolution. Only the shapes that every tensor
/// core takes are fused, and tuning, which is in float32, needs the gradients that these kernels lack.
bool cudnnCanFuse(const Tensor& input, const Tensor& weight, int64_t groups)
{
    return input.is_cuda() && input.scalar_type() == at::kHalf && groups == 1 && weight.size(0) % 8 == 0 &&
           weight.size(1) % 8 == 0;
}

const char* oneDnnName(Activation activation)
{
    constexpr std::array names{"none", "relu", "gelu", "gelu"};
    return names.at(static_cast<size_t>(activation));
}

const char* approximationOf(Activation activation)
{
    return activation == Activation::TanhGelu ? "tanh" : "none";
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
    return activation == Activation::Relu ? input.relu() : at::gelu(input, approximationOf(activation));
}

std::pair<Tensor, Tensor> scaleAndShiftOf(const Weights& batchNorm, double epsilon)
{
    const Tensor scale = batchNorm["weight"] * (batchNorm["running_var"] + epsilon).rsqrt();
    return {scale, batchNorm["bias"] - batchNorm["running_mean"] * scale};
}

std::pair<Tensor, Tensor> unitScaleAndShift(const Tensor& weight)
{
    return {weight.new_ones({1}), weight.new_zeros({weight.size(0)})};
}

} // namespace

Tensor Weights::operator[](const std::string& name) const
{
    if (tuned != nullptr && tuned->contains(prefix + name)) {
        const Tensor& own = tuned->at(prefix + name);
        (void)file->tensor(prefix + name, own.sizes());
        return own.to(compute.device);
    }
    return file->tensor(prefix + name).to(compute.device, at::kFloat);
}

Linear::Linear(const Tensor& weight, const Tensor& bias, const Weights& place) : m_type(place.compute.visionType)
{
    if (place.compute.int8 == Int8Layers::All && int8::Linear::suits(weight)) {
        m_int8.emplace(weight, bias);
        return;
    }
    m_weight = weight.to(place.compute.device, m_type);
    m_bias = bias.to(place.compute.device, m_type);
    if (canPack(m_weight, place.compute)) {
        m_weight = packedMatrix(m_weight, typicalTokenCount);
    }
}

Tensor Linear::addedTo(const Tensor& residual, const Tensor& input) const
{
    return m_int8 ? (*m_int8)(input, Activation::None, residual) : residual + (*this)(input);
}

Tensor Linear::operator()(const Tensor& input, Activation activation) const
{
    if (m_int8) {
        return (*m_int8)(input, activation);
    }
    const Tensor typed = input.to(m_type);
    if (!m_weight.is_mkldnn()) {
        return activate(at::linear(typed, m_weight, m_bias), activation);
    }
    return applyLinear(typed, m_weight, m_bias, oneDnnName(activation), approximationOf(activation));
}

BatchNorm::BatchNorm(const Weights& weights)
{
    const auto [scale, shift] = scaleAndShiftOf(weights, usualBatchNormEpsilon);
    m_scale = scale.view({1, -1, 1, 1}).to(weights.compute.device, weights.compute.visionType);
    m_shift = shift.view({1, -1, 1, 1}).to(weights.compute.device, weights.compute.visionType);
}

Convolution::Convolution(const Weights& convolution, const Weights& batchNorm, const Shape& shape, double epsilon)
    : Convolution(convolution["weight"], scaleAndShiftOf(batchNorm, epsilon), shape, convolution)
{
}

Convolution::Convolution(const Weights& convolution, const Shape& shape)
    : Convolution(convolution["weight"], unitScaleAndShift(convolution["weight"]), shape, convolution)
{
}

Convolution::Convolution(const Tensor& weight, const std::pair<Tensor, Tensor>& scaleAndShift, const Shape& shape,
                         const Weights& place)
    : m_groups(shape.groups), m_stride{shape.stride, shape.stride},
      m_padding{shape.padded ? weight.size(2) / 2 : 0, shape.padded ? weight.size(3) / 2 : 0}
{
    const Tensor folded = weight * scaleAndShift.first.view({-1, 1, 1, 1});
    const std::vector<int64_t> inputSize{1, weight.size(1) * m_groups, shape.inputSide, shape.inputSide};
    if (place.calibration != nullptr) {
        m_ranges = place.calibration->range(place.prefix + "input_output_shortcut", 3);
        if (!place.calibration->isRecording()) {
            m_int8.emplace(folded, scaleAndShift.second,
                           int8::Convolution::Geometry{inputSize, m_stride, m_padding, m_groups},
                           int8::Scale(rangeOf(Port::Input)), int8::Scale(rangeOf(Port::Output)));
            return;
        }
    }
    const Compute& compute = place.compute;
    m_weight = folded.to(compute.device, compute.visionType).contiguous(at::MemoryFormat::ChannelsLast);
    m_bias = scaleAndShift.second.to(compute.device, compute.visionType);
    if (canPack(m_weight, compute)) {
        m_weight = callOneDnn("mkldnn::_reorder_convolution_weight", "",
                              {m_weight, m_padding, m_stride, noDilation(), m_groups, inputSize});
    }
}

Tensor Convolution::rangeOf(Port port) const
{
    return m_ranges.defined() ? m_ranges.narrow(1, static_cast<int64_t>(port), 1) : Tensor();
}

Tensor Convolution::recorded(Port port, Tensor values) const
{
    widenRange(rangeOf(port), values);
    return values;
}

Tensor Convolution::operator()(const Tensor& input, Activation activation) const
{
    if (m_int8) {
        return (*m_int8)(input, oneDnnName(activation));
    }
    return recorded(Port::Output, convolve(recorded(Port::Input, input), activation));
}

Tensor Convolution::convolve(const Tensor& input, Activation activation) const
{
    const Tensor typed = input.to(m_bias.scalar_type());
    if (activation == Activation::Relu && cudnnCanFuse(typed, m_weight, m_groups)) {
        return at::cudnn_convolution_relu(typed, m_weight, m_bias, m_stride, m_padding, noDilation(), m_groups);
    }
    if (!m_weight.is_mkldnn()) {
        return activate(at::conv2d(typed, m_weight, m_bias, m_stride, m_padding, noDilation(), m_groups), activation);
    }
    return callOneDnn("mkldnn::_convolution_pointwise", "",
                      {typed, m_weight, m_bias, m_padding, m_stride, noDilation(), m_groups, oneDnnName(activation),
                       noScalars(), c10::IValue()});
}

Tensor Convolution::addAndRelu(const Tensor& input, const Tensor& shortcut) const
{
    if (m_int8) {
        return m_int8->addAndRelu(input, shortcut, int8::Scale(rangeOf(Port::Shortcut)));
    }
    const auto type = m_bias.scalar_type();
    const Tensor own = recorded(Port::Input, input).to(type);
    const Tensor other = recorded(Port::Shortcut, shortcut).to(type);
    if (cudnnCanFuse(own, m_weight, m_groups)) {
        return at::cudnn_convolution_add_relu(own, m_weight, other, 1, m_bias, m_stride, m_padding, noDilation(),
                                              m_groups);
    }
    if (!m_weight.is_mkldnn()) {
        return recorded(Port::Output, convolve(own, Activation::None).add_(other).relu_());
    }
    const c10::IValue none;
    return recorded(Port::Output, callOneDnn("mkldnn::_convolution_pointwise_", "binary",
                                             {other, own, m_weight, m_bias, m_padding, m_stride, noDilation(), m_groups,
                                              "add", none, "relu", noScalars(), none}));
}

LayerNorm::LayerNorm(const Weights& weights, double epsilon)
    : m_weight(weights["weight"]), m_bias(weights["bias"]), m_epsilon(epsilon)
{
}

Tensor LayerNorm::operator()(const Tensor& input) const
{
    return at::layer_norm(input, m_weight.sizes(), m_weight, m_bias, m_epsilon);
}

Tensor TransformerLayer::operator()(const Tensor& input, int64_t heads, Activation activation) const
{
    const auto parts = queryKeyValue(attentionNorm(input)).chunk(3, 2);
    const Tensor tokens = output.addedTo(input, attend(parts[0], parts[1], parts[2], heads));
    return narrow.addedTo(tokens, widen(feedForwardNorm(tokens), activation));
}

Linear joined(const Weights& place, const std::array<std::string, 3>& names)
{
    const auto all = [&](const char* part) {
        return at::cat({place[names[0] + part], place[names[1] + part], place[names[2] + part]});
    };
    return {all(".weight"), all(".bias"), place};
}

Tensor patchesOf(const Tensor& images, int64_t patchSide)
{
    const int64_t across = images.size(2) / patchSide;
    return images.reshape({-1, 3, across, patchSide, across, patchSide})
        .permute({0, 2, 4, 1, 3, 5})
        .reshape({images.size(0), across * across, -1});
}

} // namespace cnm::inline vision::frozen
