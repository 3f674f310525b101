#pragma once

#include <cstdint>

/// Rounding to bytes in one pass, where tensor operations would take four.
namespace cnm::inline vision::int8 {

/// Rounds to whole steps, of which the largest weight gets `largest`. Returns the step.
float roundWeights(const float* weights, float largest, int8_t* bytes, int64_t count);

/// The byte nearest to value x factor + shift, with a factor and a shift for each column.
void roundInputs(const float* values, const float* factors, const float* shifts, uint8_t* bytes, int64_t rows,
                 int64_t columns);
/// The same for bfloat16.
void roundInputs(const uint16_t* values, const float* factors, const float* shifts, uint8_t* bytes, int64_t rows,
                 int64_t columns);

} // namespace cnm::inline vision::int8
