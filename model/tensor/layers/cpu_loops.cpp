#include "tensor/layers/cpu_loops.h"

#include "tensor/vectorised.h"

#include <algorithm>
#include <cmath>

namespace cnm::inline tensor::loops {
namespace {

// This file is built with -ffast-math, under which the C library vectorises exp, and nothing may overflow.
[[gnu::always_inline]] inline float sigmoid(float x)
{
    return 1 / (1 + std::exp(std::min(-x, 60.0F)));
}

[[gnu::always_inline]] inline float tanh(float x)
{
    return (2 * sigmoid(2 * x)) - 1;
}

} // namespace

CNM_VECTORISED float dot(const float* one, const float* other, int64_t count)
{
    float total = 0;
#pragma omp simd reduction(+ : total)
    for (int64_t index = 0; index < count; ++index) {
        total += one[index] * other[index];
    }
    return total;
}

CNM_VECTORISED void addScaled(const float* values, float factor, float* total, int64_t count)
{
#pragma omp simd
    for (int64_t index = 0; index < count; ++index) {
        total[index] += factor * values[index];
    }
}

CNM_VECTORISED void tanhOfSum(const float* one, const float* other, float* result, int64_t count)
{
#pragma omp simd
    for (int64_t index = 0; index < count; ++index) {
        result[index] = tanh(one[index] + other[index]);
    }
}

CNM_VECTORISED void addTanhGradient(const float* activations, const float* scorer, float factor, float* key,
                                    float* query, int64_t count)
{
#pragma omp simd
    for (int64_t index = 0; index < count; ++index) {
        const float gradient = factor * scorer[index] * (1 - (activations[index] * activations[index]));
        key[index] += gradient;
        query[index] += gradient;
    }
}

CNM_VECTORISED void dropoutMask(uint64_t seed, float rate, float* mask, int64_t count)
{
    const auto threshold = static_cast<uint32_t>(rate * 0x1p32);
    const auto start = static_cast<uint32_t>(seed);
    const auto salt = static_cast<uint32_t>(seed >> 32);
    const float kept = 1 / (1 - rate);
#pragma omp simd
    for (int64_t index = 0; index < count; ++index) {
        // A counter through the final mix of MurmurHash3.
        uint32_t bits = (start + static_cast<uint32_t>(index)) * 0x9E3779B1U;
        bits = (bits ^ (bits >> 16) ^ salt) * 0x85EBCA6BU;
        bits = (bits ^ (bits >> 13)) * 0xC2B2AE35U;
        mask[index] = (bits ^ (bits >> 16)) < threshold ? 0 : kept;
    }
}

CNM_VECTORISED void lstmForward(const float* gates, const float* cellBefore, float* saved, float* hidden, float* cell,
                                int64_t count)
{
#pragma omp simd
    for (int64_t index = 0; index < count; ++index) {
        const float forget = sigmoid(gates[index]);
        const float input = sigmoid(gates[count + index]);
        const float candidate = tanh(gates[(2 * count) + index]);
        const float output = sigmoid(gates[(3 * count) + index]);
        const float memory = (forget * cellBefore[index]) + (input * candidate);
        const float squashed = tanh(memory);
        saved[index] = forget;
        saved[count + index] = input;
        saved[(2 * count) + index] = candidate;
        saved[(3 * count) + index] = output;
        saved[(4 * count) + index] = squashed;
        cell[index] = memory;
        hidden[index] = output * squashed;
    }
}

CNM_VECTORISED void lstmBackward(const float* saved, const float* cellBefore, const float* ofHidden,
                                 const float* ofCell, float* ofGates, float* ofCellBefore, int64_t count)
{
#pragma omp simd
    for (int64_t index = 0; index < count; ++index) {
        const float forget = saved[index];
        const float input = saved[count + index];
        const float candidate = saved[(2 * count) + index];
        const float output = saved[(3 * count) + index];
        const float squashed = saved[(4 * count) + index];
        const float ofMemory = ofCell[index] + (ofHidden[index] * output * (1 - (squashed * squashed)));
        ofGates[index] = ofMemory * cellBefore[index] * forget * (1 - forget);
        ofGates[count + index] = ofMemory * candidate * input * (1 - input);
        ofGates[(2 * count) + index] = ofMemory * input * (1 - (candidate * candidate));
        ofGates[(3 * count) + index] = ofHidden[index] * squashed * output * (1 - output);
        ofCellBefore[index] = ofMemory * forget;
    }
}

CNM_WIDELY_VECTORISED void softmax(float* values, int64_t count)
{
    float highest = values[0];
#pragma omp simd reduction(max : highest)
    for (int64_t index = 0; index < count; ++index) {
        const float value = values[index]; // Of a reference into the row, GCC takes the maximum one at a time.
        highest = std::max(highest, value);
    }
    float total = 0;
    for (int64_t index = 0; index < count; ++index) {
        values[index] = std::exp(std::max(values[index] - highest, -50.0F)); // Subnormal numbers are slow.
        total += values[index];
    }
    for (int64_t index = 0; index < count; ++index) {
        values[index] /= total;
    }
}

} // namespace cnm::inline tensor::loops
