#pragma once

#include "widgets/painters/figures/aligned_captions.h"

namespace cnm::inline widgets_painters {

/// Results side by side, over a table in which their captions are aligned by word with that of the baseline.
class ComparisonPainter {
public:
    ComparisonPainter() = default;
    /// There must be at least one, and each must have words.
    ComparisonPainter(const std::vector<ComparedCaption>& captions, size_t baseline, QSizeF size,
                      bool hasNarration = true);

    /// At this width, no photo needs more.
    static int usefulHeight(const std::vector<ComparedCaption>& captions, int width);

    [[nodiscard]] const std::vector<ComparedCaption>& captions() const { return m_table.captions(); }
    [[nodiscard]] const WordAlignment& alignment() const { return m_table.alignment(); }
    [[nodiscard]] const AlignedCaptions& table() const { return m_table; }
    [[nodiscard]] QRectF photoRect(size_t index) const { return m_photoRects.at(index); }
    [[nodiscard]] QRectF columnRect(int column) const { return m_table.columnRect(column); }
    /// Such as "the baseline", "the same caption" or "2 words differ".
    [[nodiscard]] QString verdictOn(size_t index) const;
    /// The first in which another word, which looks at the photo, replaces the baseline's. Else the baseline's verb.
    [[nodiscard]] int tellingColumn() const;

    /// The words of `moment` are the columns. Its hovered region is one of the photo `hovered`.
    void paint(QPainter& painter, const Theme& theme, const TraceFrame& moment, size_t hovered = 0) const;

private:
    [[nodiscard]] QRectF panelRect(size_t index) const;
    void paintPanel(QPainter& painter, const Theme& theme, size_t index, const TraceFrame& moment) const;
    void paintLetter(QPainter& painter, const Theme& theme, size_t index, QPointF corner) const;

    AlignedCaptions m_table;
    size_t m_baseline = 0;
    QSizeF m_size;
    bool m_hasNarration = true;
    std::vector<QRectF> m_photoRects;
    std::vector<QImage> m_photos;
};

/// "A" for the first.
QString letterOf(size_t index);

} // namespace cnm::inline widgets_painters
