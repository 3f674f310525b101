#pragma once

#include "widgets/painters/figures/swap_panes.h"

namespace cnm::inline widgets_painters {

/// What a swap changed: a sentence, the two captions aligned, and a row of panes for each at one word. The panes are
/// those of the backbone if that differs, and otherwise the attention type's.
class SwapPainter {
public:
    SwapPainter() = default;
    /// The result before and the one after. Without a column of the aligned captions, it shows the first word where
    /// they part, or else the one where they differ most. One result alone shows its backbone, and its attention for
    /// the word `column`.
    SwapPainter(std::vector<ComparedCaption> captions, QSizeF size, std::optional<int> column = {});

    /// Empty for one result alone.
    [[nodiscard]] const AlignedCaptions& table() const { return m_table; }
    [[nodiscard]] int column() const { return m_column; }
    /// The word on show of the last caption.
    [[nodiscard]] int word() const { return m_words.back(); }
    [[nodiscard]] QRectF columnRect(int column) const { return m_placement.mapRect(m_table.columnRect(column)); }
    [[nodiscard]] QString wordsIn(int column) const
    {
        return m_table.wordsIn(column, [this](size_t row) { return m_names.at(row); });
    }
    /// What to notice.
    [[nodiscard]] const QString& sentence() const { return m_sentence; }
    /// What the pane at this point says, or without a point, all of them.
    [[nodiscard]] QString textOfPanes(std::optional<QPointF> point = {}) const;

    void paint(QPainter& painter, const Theme& theme) const;

private:
    [[nodiscard]] TraceFrame frameOf(size_t row) const { return m_table.captions()[row].frameAt(m_words[row]); }
    [[nodiscard]] QString contrast() const;
    void chooseWords(std::optional<int> column);
    void addRow(const std::vector<SwapPane>& panes, const QRectF& room);

    QTransform m_placement; ///< From the units of every place here to pixels.
    double m_width = 0;
    std::vector<QString> m_names;
    AlignedCaptions m_table;
    std::vector<int> m_words; ///< By caption.
    int m_column = 0;
    QString m_sentence;
    std::vector<std::pair<SwapPane, QRectF>> m_panes;
};

} // namespace cnm::inline widgets_painters
