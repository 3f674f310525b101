#include "tensor/layers/byte_loops.h"

#include "tensor/vectorised.h"

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <cstring>

#ifdef __x86_64__
#include <immintrin.h>
#endif

namespace cnm::inline tensor::loops {
namespace {

// Each of these multiplies pairs of shorts, and adds each pair's two products to its sum.

struct PlainPairs {
    using Ints [[gnu::vector_size(16)]] = int32_t;
    using Shorts [[gnu::vector_size(16)]] = int16_t;

    static void addProducts(Ints& sums, const Shorts& weights, int32_t pair)
    {
        const auto both = __builtin_bit_cast(Ints, weights);
        sums += (((both << 16) >> 16) * static_cast<int16_t>(pair)) + ((both >> 16) * (pair >> 16));
    }
};

#ifdef __x86_64__
// NOLINTBEGIN(portability-simd-intrinsics, *-cstyle-cast): compilers do not find these instructions by themselves.
struct Avx2Pairs {
    using Ints [[gnu::vector_size(32)]] = int32_t;
    using Shorts [[gnu::vector_size(32)]] = int16_t;

    [[gnu::target("avx2")]] static void addProducts(Ints& sums, const Shorts& weights, int32_t pair)
    {
        sums += (Ints)_mm256_madd_epi16((__m256i)weights, _mm256_set1_epi32(pair));
    }
};

struct VnniPairs {
    using Ints [[gnu::vector_size(64)]] = int32_t;
    using Shorts [[gnu::vector_size(64)]] = int16_t;

    [[gnu::target("avx512bw,avx512vnni")]] static void addProducts(Ints& sums, const Shorts& weights, int32_t pair)
    {
        sums = (Ints)_mm512_dpwssd_epi32((__m512i)sums, (__m512i)weights, _mm512_set1_epi32(pair));
    }
};
// NOLINTEND(portability-simd-intrinsics, *-cstyle-cast)
#endif

/// The sums of `Rows` rows stay in registers, two vectors of columns for each.
template <typename Pairs, int64_t Rows>
void multiplyTile(const ByteBlock& block, const ShortRows& rows, int64_t firstRow, float* result, int64_t stride)
{
    constexpr int64_t lanes = sizeof(typename Pairs::Ints) / sizeof(int32_t);
    const int16_t* values = &rows.values[firstRow * rows.inputs];
    for (int64_t first = 0; first < block.columns; first += 2 * lanes) {
        std::array<std::array<typename Pairs::Ints, 2>, Rows> sums{};
        const int32_t* words = block.words + first;
        for (int64_t input = 0; input < rows.inputs; input += 4, words += ByteBlock::width) {
#pragma GCC unroll 4
            for (int64_t turn = 0; turn < 4; ++turn) {
                typename Pairs::Shorts weights;
                std::memcpy(&weights, words + (turn % 2 * lanes), sizeof(weights));
                weights = (turn < 2 ? weights << 8 : weights) >> 8; // The even bytes first, and then the odd ones.
#pragma GCC unroll 8
                for (int64_t row = 0; row < Rows; ++row) {
                    int32_t pair = 0;
                    std::memcpy(&pair, values + (row * rows.inputs) + input + (turn / 2 * 2), sizeof(pair));
                    Pairs::addProducts(sums[row][turn % 2], weights, pair);
                }
            }
        }
        const auto totals = __builtin_bit_cast(std::array<int32_t, Rows * 2 * lanes>, sums);
        const int64_t columns = std::min(2 * lanes, block.columns - first);
        for (int64_t row = 0; row < Rows; ++row) {
            const float step = rows.steps[firstRow + row];
            float* own = result + ((firstRow + row) * stride) + first;
#pragma omp simd
            for (int64_t column = 0; column < columns; ++column) {
                own[column] = (static_cast<float>(totals[(row * 2 * lanes) + column]) * step *
                               std::bit_cast<float>(words[column])) +
                              block.biases[first + column];
            }
        }
    }
}

template <typename Pairs, int64_t Rows>
void multiplyRows(const ByteBlock& block, const ShortRows& rows, float* result, int64_t stride, int64_t firstRow = 0)
{
    for (; firstRow + Rows <= std::ssize(rows.steps); firstRow += Rows) {
        multiplyTile<Pairs, Rows>(block, rows, firstRow, result, stride);
    }
    if constexpr (Rows > 1) {
        multiplyRows<Pairs, Rows - 1>(block, rows, result, stride, firstRow);
    }
}

void multiplyPlainly(const ByteBlock& block, const ShortRows& rows, float* result, int64_t stride)
{
    multiplyRows<PlainPairs, 5>(block, rows, result, stride);
}

#ifdef __x86_64__
[[gnu::target("avx512bw,avx512vnni"),
  gnu::flatten]] void multiplyWithVnni(const ByteBlock& block, const ShortRows& rows, float* result, int64_t stride)
{
    multiplyRows<VnniPairs, 8>(block, rows, result, stride);
}

[[gnu::target("avx2,fma"), gnu::flatten]] void multiplyWithAvx2(const ByteBlock& block, const ShortRows& rows,
                                                                float* result, int64_t stride)
{
    multiplyRows<Avx2Pairs, 5>(block, rows, result, stride);
}
#endif

/// Returns the step, which is large enough that no sum of products with bytes can overflow 32 bits.
CNM_VECTORISED float roundToShorts(const float* row, int16_t* values, int64_t width)
{
    float largest = 1e-20F;
    float total = 0;
#pragma omp simd reduction(max : largest) reduction(+ : total)
    for (int64_t index = 0; index < width; ++index) {
        largest = std::max(largest, std::abs(row[index]));
        total += std::abs(row[index]);
    }
    const float step = std::max(total / 1.6e7F, largest / 32'767);
#pragma omp simd
    for (int64_t index = 0; index < width; ++index) {
        values[index] = static_cast<int16_t>((row[index] / step) + std::copysign(0.5F, row[index]));
    }
    for (int64_t index = 0; index < width; index += 4) {
        std::swap(values[index + 1], values[index + 2]);
    }
    return step;
}

} // namespace

ShortRows::ShortRows(const float* rows, int64_t count, int64_t width) : inputs(width), values(count * width)
{
    for (int64_t row = 0; row < count; ++row) {
        steps.push_back(roundToShorts(rows + (row * width), &values[row * width], width));
    }
}

ByteProduct byteProductFor([[maybe_unused]] std::string_view capability)
{
#ifdef __x86_64__
    if (capability.starts_with("AVX")) {
        return capability == "AVX512" && __builtin_cpu_supports("avx512vnni") ? multiplyWithVnni : multiplyWithAvx2;
    }
#endif
    return multiplyPlainly;
}

} // namespace cnm::inline tensor::loops
