#pragma once

#include "widgets/painters/theme.h"
#include "widgets/painters/trace_frame.h"

namespace cnm::inline widgets_painters {

/// The caption, word by word: each in its module's colour, over a bar of its weights and the module's name.
/// Under that is its gate or its sentinel's share, or for a word that the user gave, its probability.
class CaptionPainter {
public:
    static constexpr double rowHeight = 80;

    CaptionPainter() = default;
    /// Takes the largest type that fits on one row, and wraps only below the smallest.
    CaptionPainter(const TraceFrame& frame, const QFont& font, double width);

    [[nodiscard]] const std::vector<QRectF>& cells() const { return m_cells; }
    [[nodiscard]] double height() const { return m_cells.empty() ? rowHeight : m_cells.back().bottom(); }

    /// Highlights the words for which `marks` is true. With any marks, the words to come stay readable.
    void paint(QPainter& painter, const Theme& theme, const TraceFrame& frame,
               const std::vector<bool>& marks = {}) const;

private:
    void paintWeights(QPainter& painter, const Theme& theme, const TraceFrame& frame, int word) const;
    [[nodiscard]] QRectF barOf(int word) const;

    std::vector<QRectF> m_cells;
    QFont m_wordFont;
    QFont m_moduleFont;
};

/// The weights side by side, each in its module's colour.
void paintWeightsBar(QPainter& painter, const Theme& theme, const ModuleWeights& weights, const QRectF& bar);

} // namespace cnm::inline widgets_painters
