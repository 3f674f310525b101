#pragma once

#include "widgets/frame_view.h"

namespace cnm {

/// The caption, word by word: each in its module's colour, over a bar of its four weights and the module's name.
/// Under that is its gate or its sentinel's share, if it has one.
class CaptionView : public FrameView {
    Q_OBJECT

public:
    explicit CaptionView(Playback* playback);

    /// Shown while there is no trace.
    void setPlaceholder(const QString& text);
    /// Highlights those for which `marks` is true, and keeps the words to come readable.
    void markWords(std::vector<bool> marks);

    [[nodiscard]] QRectF wordRect(int word) const;

protected:
    void paintFrame(QPainter& painter, const Theme& theme) override;
    void mousePressEvent(QMouseEvent* event) override;
    void mouseMoveEvent(QMouseEvent* event) override;
    void resizeEvent(QResizeEvent* event) override;

private:
    void layOut();
    void paintWord(QPainter& painter, const Theme& theme, int word) const;
    [[nodiscard]] int wordAt(QPointF point) const;

    QString m_placeholder;
    std::vector<bool> m_marks;
    std::vector<QRectF> m_cells;
    QFont m_wordFont;
    QFont m_moduleFont;
};

} // namespace cnm
