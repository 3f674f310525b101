#pragma once

#include <cstdint>

/// The networks' inner loops on the CPU, each over `count` floats. Tensor operations would take several passes.
namespace cnm::inline tensor::loops {

float dot(const float* one, const float* other, int64_t count);
void addScaled(const float* values, float factor, float* total, int64_t count);
void tanhOfSum(const float* one, const float* other, float* result, int64_t count);
void softmax(float* values, int64_t count);

/// The gradient of `factor` x scorer . tanh(key + query), added to both. `activations` are the tanh.
void addTanhGradient(const float* activations, const float* scorer, float factor, float* key, float* query,
                     int64_t count);

/// 0 with probability `rate`, and otherwise 1 / (1 - rate).
void dropoutMask(uint64_t seed, float rate, float* mask, int64_t count);

/// `gates` holds four runs: forget, input, candidate and output. `saved` gets five: their activations, and the tanh of
/// the new cell.
void lstmForward(const float* gates, const float* cellBefore, float* saved, float* hidden, float* cell, int64_t count);

void lstmBackward(const float* saved, const float* cellBefore, const float* ofHidden, const float* ofCell,
                  float* ofGates, float* ofCellBefore, int64_t count);

} // namespace cnm::inline tensor::loops
