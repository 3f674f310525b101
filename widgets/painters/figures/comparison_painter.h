#pragma once

#include "trace/word_alignment.h"
#include "widgets/painters/figures/figure.h"

namespace cnm::inline widgets_painters {

struct ComparedCaption {
    QString title; ///< Its first line is the heading.
    QImage photo;
    std::shared_ptr<const Trace> trace;
};

/// Results side by side, over a table in which their captions are aligned by word with that of the baseline.
class ComparisonPainter {
public:
    ComparisonPainter() = default;
    /// There must be at least one, and each must have words.
    ComparisonPainter(std::vector<ComparedCaption> captions, size_t baseline, QSizeF size, bool hasNarration = true);

    /// At this width, no photo needs more.
    static int usefulHeight(const std::vector<ComparedCaption>& captions, int width);

    [[nodiscard]] const std::vector<ComparedCaption>& captions() const { return m_captions; }
    [[nodiscard]] const WordAlignment& alignment() const { return m_alignment; }
    [[nodiscard]] QRectF photoRect(size_t index) const { return m_photoRects.at(index); }
    [[nodiscard]] QRectF columnRect(int column) const;
    /// Such as "the baseline", "the same caption" or "2 words differ".
    [[nodiscard]] QString verdictOn(size_t index) const;
    /// The first in which another word, which looks at the photo, replaces the baseline's. Else the baseline's verb.
    [[nodiscard]] int tellingColumn() const;

    /// A trace with a word for each column, which a Playback can step through.
    [[nodiscard]] std::shared_ptr<const Trace> timeline() const;

    /// The words of `moment` are the columns. Its hovered region is one of the photo `hovered`.
    void paint(QPainter& painter, const Theme& theme, const TraceFrame& moment, size_t hovered = 0) const;

private:
    void layOutColumns();
    [[nodiscard]] QRectF panelRect(size_t index) const;
    void paintPanel(QPainter& painter, const Theme& theme, size_t index, const TraceFrame& moment) const;
    void paintRow(QPainter& painter, const Theme& theme, size_t index) const;
    void paintLetter(QPainter& painter, const Theme& theme, size_t index, QPointF corner) const;

    std::vector<ComparedCaption> m_captions;
    size_t m_baseline = 0;
    QSizeF m_size;
    bool m_hasNarration = true;
    WordAlignment m_alignment;
    std::vector<QRectF> m_photoRects;
    std::vector<QImage> m_photos;
    std::vector<double> m_edges; ///< Of the columns.
    double m_rowHeight = 0;
    double m_tableTop = 0;
    int m_wordPixels = 0;
};

/// "A" for the first.
QString letterOf(size_t index);

} // namespace cnm::inline widgets_painters
