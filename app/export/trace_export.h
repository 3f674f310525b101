#pragma once

#include "base/error.h"
#include "export/figures/figure.h"
#include "widgets/painters/figures/comparison_painter.h"
#include "widgets/painters/figures/swap_painter.h"

namespace cnm::inline exports {

/// For a still picture: the paper's Figure 6, its Figure 9, the frame's word as the window shows it, or the whole
/// model. A comparison has a strip of Figure 6 for each caption, what a swap changed, or else one word.
enum class FigureStyle : uint8_t { Modules, Relations, Word, Overview, Swap };

struct TraceExport {
    TraceFrame frame; ///< Its layer and heads are drawn.
    QImage photo;
    FigureStyle style = FigureStyle::Modules;
    bool isDark = false;
    FigureOptions options;

    /// With any, they are drawn in place of the frame's trace and the photo, and the frame's word is their column.
    std::vector<ComparedCaption> compared;
    size_t baseline = 0;
};

/// Throws FileError unless the name ends in .svg, .pdf, .png, .gif, .mp4, .html, or .json for a trace with its photo.
/// A comparison cannot be the last two.
void requireExportName(const Path& file, bool isComparison = false);

/// The columns of a comparison, in its style.
AlignedCaptions tableOf(const TraceExport& what);

/// Throws Error if the trace has nothing of this style.
Figure stillOf(const TraceExport& what);

/// In the format that the name gives. Throws FileError.
void exportTrace(const Path& file, const TraceExport& what);

} // namespace cnm::inline exports
