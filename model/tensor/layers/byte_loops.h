#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

namespace cnm::inline tensor::loops {

/// Some columns of a matrix of bytes.
struct ByteBlock {
    static constexpr int64_t width = 32;

    /// [inputs / 4 + 1, width]. A word has one column's bytes for four inputs, and the last row has the scales.
    const int32_t* words;
    int64_t columns; ///< The rest are padding.
    const float* biases;
};

/// Rows of numbers in 16 bits, which a processor multiplies twice as fast as floats.
struct ShortRows {
    /// `width` is a multiple of four.
    ShortRows(const float* rows, int64_t count, int64_t width);

    int64_t inputs;
    std::vector<int16_t> values; ///< Of every four, the middle two have changed places.
    std::vector<float> steps;
};

/// The rows of `result` lie `stride` apart.
using ByteProduct = void (*)(const ByteBlock& block, const ShortRows& rows, float* result, int64_t stride);

/// For LibTorch's name of the processor's instructions.
ByteProduct byteProductFor(std::string_view capability);

} // namespace cnm::inline tensor::loops
