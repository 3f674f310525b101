#include "vision/layers/head_attention.h"

#include "tensor/layers/cpu_loops.h"
#include "tensor/workers.h"

#include <ATen/native/CPUBlas.h>
#include <ATen/ops/scaled_dot_product_attention.h>

namespace cnm::inline vision::frozen {
namespace {

/// One head's columns of one picture's tokens, where they lie.
struct HeadRows {
    HeadRows(const Tensor& tokens, int64_t task, int64_t heads)
        : count(tokens.size(1)), width(tokens.size(2) / heads), stride(tokens.stride(1)),
          first(tokens.data_ptr<float>() + (task / heads * tokens.stride(0)) + (task % heads * width))
    {
    }

    int64_t count;
    int64_t width;
    int64_t stride;
    float* first;
};

void attendWithHead(const HeadRows& queries, const HeadRows& keys, const HeadRows& values, const HeadRows& result)
{
    const float scale = 1 / std::sqrt(static_cast<float>(keys.width));
    // Filling a vector with zeros would take longer than the loop below.
    const Tensor scratch = at::empty({keys.width + queries.count, keys.count});
    auto* keyColumns = scratch.data_ptr<float>();
    float* weights = keyColumns + (keys.width * keys.count);
    for (int64_t key = 0; key < keys.count; ++key) {
        for (int64_t column = 0; column < keys.width; ++column) {
            keyColumns[(column * keys.count) + key] = keys.first[(key * keys.stride) + column] * scale;
        }
    }
    at::native::cpublas::brgemm(queries.count, keys.count, keys.width, queries.stride, keys.count, keys.count, false,
                                queries.first, keyColumns, weights, false);
    for (int64_t query = 0; query < queries.count; ++query) {
        loops::softmax(&weights[query * keys.count], keys.count);
    }
    at::native::cpublas::brgemm(queries.count, values.width, keys.count, keys.count, values.stride, result.stride,
                                false, weights, values.first, result.first, false);
}

} // namespace

Tensor attend(const Tensor& queries, const Tensor& keys, const Tensor& values, int64_t heads)
{
    if (!queries.is_cpu() || queries.requires_grad() || keys.requires_grad() || values.requires_grad()) {
        const auto byHead = [heads](const Tensor& tokens) { return tokens.unflatten(2, {heads, -1}).transpose(1, 2); };
        return at::scaled_dot_product_attention(byHead(queries), byHead(keys), byHead(values))
            .transpose(1, 2)
            .flatten(2);
    }
    // LibTorch's fused kernel calls MKL, which takes twice as long on AMD processors as these products of oneDNN's.
    const std::array tensors{queries.to(at::kFloat), keys.to(at::kFloat), values.to(at::kFloat),
                             at::empty(queries.sizes())};
    onFreeCores(queries.size(0) * heads, [&](size_t task) {
        const auto rowsOf = [&](const Tensor& tokens) { return HeadRows(tokens, static_cast<int64_t>(task), heads); };
        attendWithHead(rowsOf(tensors[0]), rowsOf(tensors[1]), rowsOf(tensors[2]), rowsOf(tensors[3]));
    });
    return tensors[3];
}

} // namespace cnm::inline vision::frozen
