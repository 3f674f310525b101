#include "vision/layers/int8_layers.h"

#include "tensor/one_dnn.h"
#include "tensor/processor.h"
#include "tensor/workers.h"
#include "vision/layers/int8_loops.h"

namespace cnm::inline vision::int8 {
namespace {

constexpr float largestSteps = 127;
constexpr double tiny = 1e-5;

std::vector<int64_t> noDilation()
{
    return {1, 1};
}

/// Without VNNI, the products of two neighbouring input channels are summed in 16 bits. That cannot overflow while
/// their weights together stay within a byte. `area` is the number of weights that one channel has.
float reachOfPairs(const float* weights, int64_t count, int64_t area)
{
    if (count / area % 2 != 0) { // The pairs then depend on the kernel.
        return 2 * reachOf(weights, count);
    }
    float reach = 0;
    for (int64_t first = 0; first < count; first += 2 * area) {
        for (int64_t index = first; index < first + area; ++index) {
            reach = std::max(reach, std::abs(weights[index] + weights[index + area]));
        }
    }
    return reach;
}

/// Calls work(first, end) for each thread's share of the rows.
void byRows(const Tensor& matrix, const auto& work)
{
    inShares(matrix.numel() / matrix.size(-1), work);
}

float* rowOf(const Tensor& matrix, int64_t row)
{
    return static_cast<float*>(matrix.data_ptr()) + (row * matrix.size(-1));
}

Tensor mixedRows(const Tensor& matrix)
{
    const Tensor rows = matrix.contiguous();
    Tensor mixed = at::empty_like(rows);
    byRows(rows, [&](int64_t first, int64_t end) {
        for (int64_t row = first; row < end; ++row) {
            mixRow(rowOf(rows, row), rowOf(mixed, row), rows.size(1));
        }
    });
    return mixed;
}

void activate(float* values, int64_t count, frozen::Activation activation)
{
    using enum frozen::Activation;
    if (activation != None) {
        (activation == Relu ? relu : activation == Gelu ? gelu : tanhGelu)(values, count);
    }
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
    const Tensor rows = weight.contiguous().flatten(1);
    const int64_t width = rows.size(1);
    const bool sumsPairs = !processorHasVnni();
    byRows(rows, [&](int64_t first, int64_t end) {
        for (int64_t row = first; row < end; ++row) {
            const float* values = rowOf(rows, row);
            const float ofPairs = sumsPairs ? reachOfPairs(values, width, width / weight.size(1)) : 0;
            const float step = std::max(reachOf(values, width), ofPairs) / largestSteps;
            steps.data_ptr<float>()[row] = step;
            roundToBytes(values, step, static_cast<uint8_t*>(bytes.data_ptr()) + (row * width), width);
        }
    });
    bytes.bitwise_xor_(-middleByte); // From unsigned to signed.
}

bool Linear::suits(const Tensor& weight)
{
    return weight.numel() >= 100'000 && weight.size(1) % mixedWidth == 0 && !weight.requires_grad();
}

Linear::Linear(const Tensor& weight, Tensor bias) : m_weight(mixedRows(weight)), m_bias(std::move(bias))
{
    m_offsets = m_weight.bytes.to(at::kFloat).sum(1) * m_weight.steps * -middleByte;
    constexpr int64_t typicalRows = 256;
    m_weight.bytes =
        callOneDnn("onednn::qlinear_prepack", "", {m_weight.bytes, std::vector<int64_t>{typicalRows, weight.size(1)}});
}

Tensor Linear::operator()(const Tensor& input, frozen::Activation activation, const Tensor& residual) const
{
    const Tensor numbers = input.to(at::kFloat).contiguous();
    const Tensor bytes = at::empty(input.sizes(), at::kByte);
    const int64_t width = input.size(-1);
    std::vector<float> steps(input.numel() / width);
    byRows(numbers, [&](int64_t first, int64_t end) {
        std::vector<float> mixed(width);
        for (int64_t row = first; row < end; ++row) {
            mixRow(rowOf(numbers, row), mixed.data(), width);
            steps[row] = reachOf(mixed.data(), width) / largestSteps;
            roundToBytes(mixed.data(), steps[row], bytes.data_ptr<uint8_t>() + (row * width), width);
        }
    });
    Tensor result = callOneDnn("onednn::qlinear_pointwise", "",
                               {bytes, 1.0, 0, m_weight.bytes, m_weight.steps, m_weight.zeros, m_offsets, 1.0, 0,
                                at::kFloat, "none", noScalars(), ""});
    const Tensor addend = residual.defined() ? residual.expand_as(result).contiguous() : Tensor();
    const int64_t outputs = m_bias.size(0);
    byRows(result, [&](int64_t first, int64_t end) {
        for (int64_t row = first; row < end; ++row) {
            float* values = rowOf(result, row);
            rescale(values, steps[row], m_bias.const_data_ptr<float>(), outputs);
            activate(values, outputs, activation);
            if (addend.defined()) {
                add(values, rowOf(addend, row), outputs);
            }
        }
    });
    return result;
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
