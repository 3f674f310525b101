#pragma once

#include "export/figures/figure.h"

namespace cnm::inline exports {

/// One page that needs no network: the photo, and over it a vector picture for each word.
std::string htmlReplay(const TraceFrame& frame, const QImage& photo, const Theme& theme, const FigureOptions& options);

} // namespace cnm::inline exports
