#pragma once

#include "net/caption/search.h"
#include "net/tensor.h"

namespace cnm {

/// Like StepFunction, with tensors on the device. Each request keeps options.width() rows side by side from the first
/// step on, so a row's parent is always of its own request.
using DeviceStepFunction = std::function<Tensor(const Tensor& parents, const Tensor& previousWords)>;

/// The host looks at the beams only once in so many words, since each look drains the device's queue.
inline constexpr size_t wordsPerLook = 7;

/// What search() finds, in tensor operations that never wait for the device.
std::vector<SearchResult> searchOnDevice(const DeviceStepFunction& step, at::Device device,
                                         const Vocabulary& vocabulary, const std::vector<SearchRequest>& requests,
                                         const SearchOptions& options);

} // namespace cnm
