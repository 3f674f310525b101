#pragma once

#include "trace/trace.h"

/// What the writer and the reader of traces agree on.
namespace cnm::inline trace {

inline constexpr int traceFormat = 1;
inline constexpr std::array<std::string_view, regionKindCount> kindNames{"whole", "detected", "background", "drawn"};

} // namespace cnm::inline trace
