#include "vision/layers/int8_loops.h"

#include "tensor/vectorised.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <cstring>
#include <numbers>

namespace cnm::inline vision::int8 {
namespace {

constexpr int64_t lanes = 8;
constexpr int64_t widestBlock = 2 * mixedWidth;
using Lanes [[gnu::vector_size(lanes * sizeof(float))]] = float;

/// As good as random. Without them, what all columns have in common would pile up in the first.
constexpr auto signs = [] {
    std::array<float, widestBlock> all{};
    uint32_t state = 1;
    for (float& sign : all) {
        state = (state * 1664525) + 1013904223;
        sign = state >> 31 == 0 ? 1 : -1;
    }
    return all;
}();

/// The Walsh-Hadamard transform, first within each vector and then across them.
template <int64_t Width>
[[gnu::always_inline]] inline void mixBlock(const float* values, float* mixed)
{
    constexpr int64_t count = Width / lanes;
    const float unit = 1 / std::sqrt(static_cast<float>(Width));
    std::array<Lanes, count> vectors; // NOLINT(cppcoreguidelines-pro-type-member-init): the loop fills it.
    for (int64_t index = 0; index < count; ++index) {
        Lanes own{};
        Lanes sign{};
        std::memcpy(&own, values + (index * lanes), sizeof own);
        std::memcpy(&sign, &signs[index * lanes], sizeof sign);
        own *= sign;
        own = (own * Lanes{1, -1, 1, -1, 1, -1, 1, -1}) +
              Lanes{own[1], own[0], own[3], own[2], own[5], own[4], own[7], own[6]};
        own = (own * Lanes{1, 1, -1, -1, 1, 1, -1, -1}) +
              Lanes{own[2], own[3], own[0], own[1], own[6], own[7], own[4], own[5]};
        own = (own * Lanes{1, 1, 1, 1, -1, -1, -1, -1}) +
              Lanes{own[4], own[5], own[6], own[7], own[0], own[1], own[2], own[3]};
        vectors[index] = own * unit;
    }
#pragma GCC unroll 5
    for (int64_t gap = 1; gap < count; gap *= 2) {
#pragma GCC unroll 16
        for (int64_t pair = 0; pair < count / 2; ++pair) {
            const int64_t first = (pair / gap * 2 * gap) + (pair % gap);
            const Lanes difference = vectors[first] - vectors[first + gap];
            vectors[first] += vectors[first + gap];
            vectors[first + gap] = difference;
        }
    }
    std::memcpy(mixed, vectors.data(), sizeof vectors);
}

} // namespace

CNM_WIDELY_VECTORISED void mixRow(const float* values, float* mixed, int64_t width)
{
    int64_t first = 0;
    for (; first + widestBlock <= width; first += widestBlock) {
        mixBlock<widestBlock>(values + first, mixed + first);
    }
    if (first < width) {
        mixBlock<mixedWidth>(values + first, mixed + first);
    }
}

CNM_WIDELY_VECTORISED float reachOf(const float* values, int64_t count)
{
    float reach = 1e-12F;
#pragma omp simd reduction(max : reach) simdlen(32)
    for (int64_t index = 0; index < count; ++index) {
        reach = std::max(reach, std::abs(values[index]));
    }
    return reach;
}

CNM_VECTORISED void roundToBytes(const float* values, float step, uint8_t* bytes, int64_t count)
{
#pragma omp simd
    for (int64_t index = 0; index < count; ++index) {
        bytes[index] = static_cast<uint8_t>(static_cast<int>((values[index] / step) + (middleByte + 0.5F)));
    }
}

CNM_WIDELY_VECTORISED void rescale(float* values, float step, const float* bias, int64_t count)
{
#pragma omp simd
    for (int64_t index = 0; index < count; ++index) {
        values[index] = (values[index] * step) + bias[index];
    }
}

CNM_VECTORISED void add(float* values, const float* others, int64_t count)
{
#pragma omp simd
    for (int64_t index = 0; index < count; ++index) {
        values[index] += others[index];
    }
}

CNM_VECTORISED void relu(float* values, int64_t count)
{
    for (int64_t index = 0; index < count; ++index) {
        values[index] = std::max(values[index], 0.0F);
    }
}

CNM_WIDELY_VECTORISED void gelu(float* values, int64_t count)
{
    for (int64_t index = 0; index < count; ++index) {
        values[index] *= (1 + std::erf(values[index] / std::numbers::sqrt2_v<float>)) / 2;
    }
}

CNM_WIDELY_VECTORISED void tanhGelu(float* values, int64_t count)
{
    constexpr float slope = 2 * std::numbers::sqrt2_v<float> * std::numbers::inv_sqrtpi_v<float>;
    for (int64_t index = 0; index < count; ++index) {
        const float value = values[index];
        const float logit = slope * value * (1 + (0.044715F * value * value));
        values[index] = value / (1 + std::exp(std::clamp(-logit, -30.0F, 30.0F)));
    }
}

} // namespace cnm::inline vision::int8
