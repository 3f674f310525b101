#include "vision/layers/int8_layers.h"

#include "tensor/one_dnn.h"
#include "tensor/processor.h"
#include "vision/layers/int8_loops.h"

#include <ATen/Parallel.h>

namespace cnm::inline vision::int8 {
namespace {

constexpr int64_t middleByte = 128;
constexpr double tiny = 1e-5;

std::vector<int64_t> noDilation()
{
    return {1, 1};
}

Tensor reachOf(const Tensor& range)
{
    return ((range[1] - range[0]) / 2).clamp_min(tiny);
}

/// What brings each channel's reach to at most 127.
Tensor inputFactorsOf(const Tensor& weight, const Tensor& range)
{
    const Tensor reach = reachOf(range);
    const Tensor factors = (weight.amax(0).maximum(-weight.amin(0)).clamp_min(tiny) / reach).sqrt();
    return factors * 127 / (factors * reach).max();
}

} // namespace

Scale::Scale(const Tensor& range)
{
    const double lowest = std::min(0.0, range[0].item<double>());
    step = std::max(range[1].item<double>() - lowest, tiny) / 255;
    zero = std::lround(-lowest / step);
}

Matrix::Matrix(const Tensor& weight)
    : bytes(at::empty(weight.sizes(), at::kChar)), steps(at::empty({weight.size(0)})),
      zeros(at::zeros({weight.size(0)}, at::kLong))
{
    // Without VNNI, two products are summed in 16 bits, which whole bytes would overflow.
    const float largest = processorHasVnni() ? 127 : 63;
    const Tensor rows = weight.contiguous();
    const int64_t width = rows.numel() / rows.size(0);
    for (int64_t row = 0; row < rows.size(0); ++row) {
        steps.data_ptr<float>()[row] = roundWeights(rows.const_data_ptr<float>() + (row * width), largest,
                                                    bytes.data_ptr<int8_t>() + (row * width), width);
    }
}

Linear::Linear(const Tensor& weight, const Tensor& bias, const Tensor& range)
    : m_inputFactors(inputFactorsOf(weight, range)), m_inputShifts(middleByte - (range.mean(0) * m_inputFactors)),
      m_weight(weight / m_inputFactors),
      // The shifts are undone with the rounded weights, or their error would be magnified.
      m_bias(bias + weight.mv(range.mean(0)) - (m_weight.bytes.to(at::kFloat).sum(1) * m_weight.steps * middleByte))
{
    constexpr int64_t typicalRows = 256;
    m_weight.bytes =
        callOneDnn("onednn::qlinear_prepack", "", {m_weight.bytes, std::vector<int64_t>{typicalRows, weight.size(1)}});
}

Tensor Linear::operator()(const Tensor& input, const char* activation, at::ScalarType resultType) const
{
    const Tensor numbers = input.contiguous();
    const Tensor bytes = at::empty(input.sizes(), at::kByte);
    const int64_t width = input.size(-1);
    const float* factors = m_inputFactors.const_data_ptr<float>();
    const float* shifts = m_inputShifts.const_data_ptr<float>();
    at::parallel_for(0, input.numel() / width, 1, [&](int64_t first, int64_t end) {
        uint8_t* result = bytes.data_ptr<uint8_t>() + (first * width);
        if (numbers.scalar_type() == at::kFloat) {
            roundInputs(numbers.const_data_ptr<float>() + (first * width), factors, shifts, result, end - first, width);
        } else {
            roundInputs(&numbers.const_data_ptr<at::BFloat16>()[first * width].x, factors, shifts, result, end - first,
                        width);
        }
    });
    const char* exactGelu = "none";
    return callOneDnn("onednn::qlinear_pointwise", "",
                      {bytes, 1.0, 0, m_weight.bytes, m_weight.steps, m_weight.zeros, m_bias, 1.0, 0, resultType,
                       activation, noScalars(), activation == std::string_view("gelu") ? exactGelu : ""});
}

Convolution::Convolution(const Tensor& weight, Tensor bias, Geometry geometry, Scale input, Scale output)
    : m_weight(weight), m_bias(std::move(bias)), m_geometry(std::move(geometry)), m_input(input), m_output(output)
{
    m_weight.bytes = callOneDnn("onednn::qconv_prepack", "",
                                {m_weight.bytes, m_weight.steps, m_input.step, m_input.zero, m_geometry.stride,
                                 m_geometry.padding, noDilation(), m_geometry.groups, m_geometry.inputSize});
}

Tensor Convolution::operator()(const Tensor& input, const char* activation) const
{
    return callOneDnn("onednn::qconv_pointwise", "",
                      {bytesOf(input), m_input.step, m_input.zero, m_weight.bytes, m_weight.steps, m_weight.zeros,
                       m_bias, m_geometry.stride, m_geometry.padding, noDilation(), m_geometry.groups, m_output.step,
                       m_output.zero, c10::IValue(), activation, noScalars(), ""});
}

Tensor Convolution::addAndRelu(const Tensor& input, const Tensor& shortcut, Scale scale) const
{
    const c10::IValue none;
    return callOneDnn("onednn::qconv2d_pointwise", "binary",
                      {bytesOf(input),
                       m_input.step,
                       m_input.zero,
                       m_weight.bytes,
                       m_weight.steps,
                       m_weight.zeros,
                       shortcut,
                       m_bias,
                       m_geometry.stride,
                       m_geometry.padding,
                       noDilation(),
                       m_geometry.groups,
                       m_output.step,
                       m_output.zero,
                       none,
                       scale.step,
                       scale.zero,
                       "sum",
                       none,
                       "relu",
                       noScalars(),
                       ""});
}

Tensor Convolution::numbersOf(const Tensor& output) const
{
    return output.to(at::kFloat).sub_(m_output.zero).mul_(m_output.step);
}

Tensor Convolution::bytesOf(const Tensor& input) const
{
    if (input.scalar_type() == at::kByte) {
        return input;
    }
    return (input / m_input.step).add_(static_cast<double>(m_input.zero) + 0.5).clamp_(0, 255).to(at::kByte);
}

} // namespace cnm::inline vision::int8
