#include "tensor/layers/byte_matrix.h"

#include "tensor/layers/byte_loops.h"
#include "tensor/workers.h"

#include <ATen/Version.h>
#include <ATen/ops/constant_pad_nd.h>

namespace cnm::inline tensor {

using loops::ByteBlock;

Tensor byteMatrix(const Tensor& bytes, const Tensor& scales)
{
    const int64_t missingOutputs = -bytes.size(0) & (ByteBlock::width - 1);
    const Tensor words = at::constant_pad_nd(bytes, {0, -bytes.size(1) & 3, 0, missingOutputs}).view(at::kInt);
    const Tensor lastWords = at::constant_pad_nd(scales.to(at::kFloat), {0, 0, 0, missingOutputs}).view(at::kInt);
    return at::cat({words, lastWords}, 1).unflatten(0, {-1, ByteBlock::width}).mT().contiguous();
}

Tensor timesByteMatrix(const Tensor& input, const Tensor& matrix, const Tensor& bias)
{
    static const auto multiply = loops::byteProductFor(at::get_cpu_capability());
    const int64_t missingInputs = -input.size(-1) & 3;
    const Tensor rows = missingInputs > 0 ? at::constant_pad_nd(input, {0, missingInputs}) : input.contiguous();
    at::DimVector shape(input.sizes());
    const int64_t outputs = shape.back() = bias.size(0);
    Tensor result = at::empty(shape);
    const loops::ShortRows shorts(rows.const_data_ptr<float>(), result.numel() / outputs, rows.size(-1));
    const auto multiplyBlocks = [&](int64_t first, int64_t end) {
        for (int64_t block = first; block < end; ++block) {
            const int64_t column = block * ByteBlock::width;
            multiply({matrix.const_data_ptr<int32_t>() + (block * matrix.stride(0)),
                      std::min(ByteBlock::width, outputs - column), bias.const_data_ptr<float>() + column},
                     shorts, result.data_ptr<float>() + column, outputs);
        }
    };
    constexpr int64_t leastWorthSharing = 1'000'000;
    if (rows.numel() * outputs < leastWorthSharing) {
        multiplyBlocks(0, matrix.size(0));
    } else {
        inShares(matrix.size(0), multiplyBlocks);
    }
    return result;
}

} // namespace cnm::inline tensor
