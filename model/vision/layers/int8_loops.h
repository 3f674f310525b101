#pragma once

#include <cstdint>

/// What goes before and after a product of bytes, each in one pass where tensor operations would take several.
namespace cnm::inline vision::int8 {

/// A row's width must be a multiple of this to be mixed.
inline constexpr int64_t mixedWidth = 128;
inline constexpr int middleByte = 128;

/// Spreads each value over a block of 128 or 256 columns by a fixed rotation, which keeps the products of rows as they
/// were. `mixed` may be `values`.
void mixRow(const float* values, float* mixed, int64_t width);

/// The largest size of a value.
float reachOf(const float* values, int64_t count);

/// Each to the nearest whole number of steps, plus middleByte. None may be more than 127 steps from zero.
void roundToBytes(const float* values, float step, uint8_t* bytes, int64_t count);

/// values x step + bias, in place.
void rescale(float* values, float step, const float* bias, int64_t count);

void add(float* values, const float* others, int64_t count);
void relu(float* values, int64_t count);
void gelu(float* values, int64_t count);
void tanhGelu(float* values, int64_t count);

} // namespace cnm::inline vision::int8
