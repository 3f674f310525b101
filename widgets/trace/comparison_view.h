#pragma once

#include "widgets/painters/figures/comparison_painter.h"
#include "widgets/trace/frame_view.h"

namespace cnm::inline widgets_trace {

/// Results side by side. It gives its playback a trace whose words are the columns of the aligned captions, and those
/// are its parts too.
class ComparisonView : public FrameView {
    Q_OBJECT

public:
    explicit ComparisonView(Playback* timeline);

    /// Rests on the column that tells most.
    void compare(const std::vector<ComparedCaption>& captions, size_t baseline);
    [[nodiscard]] const ComparisonPainter& comparison() const { return m_painter; }
    /// Stays until the mouse moves.
    void pointAt(size_t photo, int region);

    [[nodiscard]] int partCount() const override { return m_painter.alignment().columnCount(); }
    [[nodiscard]] QRectF partRect(int part) const override { return m_painter.columnRect(part); }
    [[nodiscard]] QString partName(int part) const override { return m_painter.table().wordsIn(part, letterOf); }
    [[nodiscard]] bool isCurrentPart(int part) const override { return part == frame().word; }
    void choose(int part) override { playback().seek(part); }
    [[nodiscard]] QString paintedText() const override;

protected:
    void paintFrame(QPainter& painter, const Theme& theme) override;
    void resizeEvent(QResizeEvent* event) override;
    void mousePressEvent(QMouseEvent* event) override;
    void mouseMoveEvent(QMouseEvent* event) override;
    void leaveEvent(QEvent* /*event*/) override { pointAt(0, noRegion); }

private:
    ComparisonPainter m_painter;
    size_t m_baseline = 0;
    size_t m_hoveredPhoto = 0;
};

} // namespace cnm::inline widgets_trace
