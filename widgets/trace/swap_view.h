#pragma once

#include "widgets/access/painted_parts.h"
#include "widgets/painters/figures/swap_painter.h"

namespace cnm::inline widgets_trace {

/// What a swap changed. Its parts are the columns of the aligned captions, which a click or the arrow keys choose.
class SwapView : public QWidget, public PaintedParts {
    Q_OBJECT

public:
    SwapView();

    /// As SwapPainter takes them. None clears the view.
    void compare(std::vector<ComparedCaption> captions, std::optional<int> column = {});
    /// Turns to this word of the last caption.
    void showWord(int word);
    [[nodiscard]] const SwapPainter& swap() const { return m_painter; }

    [[nodiscard]] int partCount() const override { return m_painter.table().alignment().columnCount(); }
    [[nodiscard]] QRectF partRect(int part) const override { return m_painter.columnRect(part); }
    [[nodiscard]] QString partName(int part) const override { return m_painter.wordsIn(part); }
    [[nodiscard]] bool isCurrentPart(int part) const override { return part == m_painter.column(); }
    void choose(int part) override;
    [[nodiscard]] QString paintedText() const override;

Q_SIGNALS:
    void columnChosen();

protected:
    bool event(QEvent* event) override;
    void paintEvent(QPaintEvent* event) override;
    void resizeEvent(QResizeEvent* /*event*/) override { layOut(m_column); }
    void mousePressEvent(QMouseEvent* event) override;

private:
    void layOut(std::optional<int> column);

    std::vector<ComparedCaption> m_captions;
    std::optional<int> m_column;
    SwapPainter m_painter;
};

} // namespace cnm::inline widgets_trace
