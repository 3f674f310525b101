#include "vision/layers/int8_loops.h"

#include "tensor/vectorised.h"

#include <algorithm>
#include <bit>
#include <cmath>

namespace cnm::inline vision::int8 {
namespace {

[[gnu::always_inline]] inline uint8_t nearestByte(float value)
{
    return static_cast<uint8_t>(static_cast<int>(std::clamp(value + 0.5F, 0.0F, 255.0F)));
}

} // namespace

CNM_VECTORISED float roundWeights(const float* weights, float largest, int8_t* bytes, int64_t count)
{
    float reach = 1e-12F;
    for (int64_t index = 0; index < count; ++index) {
        reach = std::max(reach, std::abs(weights[index]));
    }
    for (int64_t index = 0; index < count; ++index) {
        bytes[index] = static_cast<int8_t>(nearestByte((weights[index] * (largest / reach)) + 128) - 128);
    }
    return reach / largest;
}

CNM_VECTORISED void roundInputs(const float* values, const float* factors, const float* shifts, uint8_t* bytes,
                                int64_t rows, int64_t columns)
{
    for (int64_t row = 0; row < rows; ++row, values += columns, bytes += columns) {
#pragma omp simd
        for (int64_t column = 0; column < columns; ++column) {
            bytes[column] = nearestByte((values[column] * factors[column]) + shifts[column]);
        }
    }
}

CNM_VECTORISED void roundInputs(const uint16_t* values, const float* factors, const float* shifts, uint8_t* bytes,
                                int64_t rows, int64_t columns)
{
    for (int64_t row = 0; row < rows; ++row, values += columns, bytes += columns) {
#pragma omp simd
        for (int64_t column = 0; column < columns; ++column) {
            const auto value = std::bit_cast<float>(uint32_t{values[column]} << 16);
            bytes[column] = nearestByte((value * factors[column]) + shifts[column]);
        }
    }
}

} // namespace cnm::inline vision::int8
