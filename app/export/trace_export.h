#pragma once

#include "base/error.h"
#include "widgets/painters/trace_frame.h"

#include <QImage>

namespace cnm::inline exports {

/// For a still picture: the paper's Figure 6, its Figure 9, or the frame's word as the window shows it.
enum class FigureStyle : uint8_t { Modules, Relations, Word };

struct TraceExport {
    TraceFrame frame; ///< Its layer and heads are drawn.
    QImage photo;
    FigureStyle style = FigureStyle::Modules;
    bool isDark = false;
};

/// Throws FileError unless the name ends in .svg, .pdf, .png, .gif, .mp4, .html, or .json for a trace with its photo.
void requireExportName(const Path& file);

/// In the format that the name gives. Throws FileError.
void exportTrace(const Path& file, const TraceExport& what);

} // namespace cnm::inline exports
