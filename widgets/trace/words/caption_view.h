#pragma once

#include "widgets/painters/caption_painter.h"
#include "widgets/trace/frame_view.h"

namespace cnm::inline widgets_trace {

/// The painted caption, where a click goes to a word.
class CaptionView : public FrameView {
    Q_OBJECT

public:
    explicit CaptionView(Playback* playback);

    /// Shown while there is no trace.
    void setPlaceholder(const QString& text);
    /// Highlights those for which `marks` is true, and keeps the words to come readable.
    void markWords(std::vector<bool> marks);

    [[nodiscard]] QRectF wordRect(int word) const;

    /// The parts are the words.
    [[nodiscard]] int partCount() const override { return frame().wordCount(); }
    [[nodiscard]] QRectF partRect(int part) const override { return wordRect(part); }
    [[nodiscard]] QString partName(int part) const override;
    [[nodiscard]] bool isCurrentPart(int part) const override { return part == frame().word; }
    void choose(int part) override { playback().seek(part); }
    [[nodiscard]] QString paintedText() const override { return frame().trace ? QString() : m_placeholder; }

Q_SIGNALS:
    /// It is now the current word. The point is on the screen.
    void wordClicked(Qt::MouseButton button, QPoint point);

protected:
    void paintFrame(QPainter& painter, const Theme& theme) override;
    void mousePressEvent(QMouseEvent* event) override;
    void mouseMoveEvent(QMouseEvent* event) override;
    void resizeEvent(QResizeEvent* /*event*/) override { layOut(); }
    bool event(QEvent* event) override;
    bool eventFilter(QObject* watched, QEvent* event) override;

private:
    void layOut();

    QString m_placeholder;
    std::vector<bool> m_marks;
    CaptionPainter m_caption;
    double m_zoom = 1;
};

} // namespace cnm::inline widgets_trace
