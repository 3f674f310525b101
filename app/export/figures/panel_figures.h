#pragma once

#include "export/figures/figure.h"
#include "widgets/painters/figures/aligned_captions.h"

namespace cnm::inline exports {

/// The paper's Figure 6: the caption in its modules' colours, and for each word its weights and where it looked.
Figure modulesFigure(const TraceFrame& frame, const QImage& photo, const Theme& theme, const FigureOptions& options);

/// The same for several models, each in one strip under its title.
Figure stripsFigure(const std::vector<ComparedCaption>& captions, const Theme& theme, const FigureOptions& options);

/// The paper's Figure 9: for each RELATION word, the attended region and its self-attention. Throws Error if there is
/// no such word.
Figure relationsFigure(const TraceFrame& shown, const QImage& photo, const Theme& theme, const FigureOptions& options);

} // namespace cnm::inline exports
