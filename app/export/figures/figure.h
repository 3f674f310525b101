#pragma once

#include "widgets/painters/edit_description.h"

namespace cnm::inline exports {

inline constexpr int figureMargin = 16;

/// A picture for paper, slides and the web. It uses the same painters as the window, on any paint device.
struct Figure {
    QSize size;
    std::function<void(QPainter&)> paint;
};

struct FigureOptions {
    QSize size; ///< In pixels; invalid to be as large as the content.
    bool hasNarration = true;
    bool hasDiagram = false; ///< Only where one word is shown at a time, like the next.
    bool hasCandidates = false;

    /// The width over the height; 0 without a size.
    [[nodiscard]] double shape() const { return size.isValid() ? 1.0 * size.width() / size.height() : 0; }
};

/// Scaled to fit, in the middle of a page of exactly this size. An invalid size changes nothing.
Figure framed(const Figure& figure, QSize size, const Theme& theme);

} // namespace cnm::inline exports
