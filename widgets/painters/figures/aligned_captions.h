#pragma once

#include "trace/word_alignment.h"
#include "widgets/painters/edit_description.h"

namespace cnm::inline widgets_painters {

struct ComparedCaption {
    QString title; ///< Its first line is the heading.
    QImage photo;
    std::shared_ptr<const Trace> trace;

    [[nodiscard]] QString heading() const { return title.section('\n', 0, 0); }
    /// At rest on this word, in the last decoder layer.
    [[nodiscard]] TraceFrame frameAt(int word) const
    {
        return TraceFrame{.trace = trace, .layer = static_cast<int>(trace->layerCount()) - 1}.at(word);
    }
};

/// A table with a row for each caption, in which the words that differ from the baseline's are marked.
class AlignedCaptions {
public:
    AlignedCaptions() = default;
    /// It leaves `labelWidth` free before each row. The first `pinned` words stand under each other whatever they are.
    AlignedCaptions(std::vector<ComparedCaption> captions, size_t baseline, const QRectF& room, double labelWidth,
                    Qt::Alignment side = Qt::AlignHCenter, size_t pinned = 0);

    [[nodiscard]] const std::vector<ComparedCaption>& captions() const { return m_captions; }
    [[nodiscard]] const WordAlignment& alignment() const { return m_alignment; }
    [[nodiscard]] QRectF labelRect(size_t row) const;
    [[nodiscard]] QRectF cellRect(size_t row, int column) const;
    [[nodiscard]] QRectF columnRect(int column) const;
    [[nodiscard]] int columnOf(size_t row, int word) const;
    /// A trace with a word for each column, which a Playback can step through.
    [[nodiscard]] std::shared_ptr<const Trace> timeline() const;
    /// Such as "A: dog, B: no word".
    [[nodiscard]] QString wordsIn(int column, const std::function<QString(size_t row)>& labelOf) const;

    void paint(QPainter& painter, const Theme& theme) const;
    /// Marks a cell or a column as the one on show.
    static void paintCursor(QPainter& painter, const Theme& theme, const QRectF& place);

private:
    void paintCell(QPainter& painter, const Theme& theme, size_t row, int column) const;

    std::vector<ComparedCaption> m_captions;
    size_t m_baseline = 0;
    WordAlignment m_alignment;
    QRectF m_firstLabel;
    std::vector<double> m_edges; ///< Of the columns.
    int m_wordPixels = 0;
};

} // namespace cnm::inline widgets_painters
