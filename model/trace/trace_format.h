#pragma once

#include "trace/trace.h"

/// What the writer and the reader of traces agree on.
namespace cnm {

inline constexpr int traceFormat = 1;
inline constexpr std::array<std::string_view, regionKindCount> kindNames{"whole", "detected", "background", "drawn"};

inline std::string_view sourceName(size_t source)
{
    return source == gridSource ? "grid" : moduleName(allModules.at(source));
}

} // namespace cnm
