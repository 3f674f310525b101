#pragma once

#include "text/tokeniser.h"

#include <cstdint>
#include <utility>

namespace cnm::inline metrics {

/// Each different run of `order` words, as a 64-bit hash with its count, sorted by hash.
std::vector<std::pair<uint64_t, int>> countNgrams(const Words& words, size_t order);

} // namespace cnm::inline metrics
