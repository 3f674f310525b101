#pragma once

#include "widgets/trace/frame_view.h"

namespace cnm::inline widgets_trace {

/// What is special about the attention type, for the current word: its gates, its sentinel's shares, and its heads as
/// thumbnails, which a click puts on the photo. Hidden for a type that has none of these.
class AttentionStrip : public FrameView {
    Q_OBJECT

public:
    explicit AttentionStrip(Playback* playback);

    void setPhoto(const QImage& photo);

    /// Empty for a head that is not on show.
    [[nodiscard]] QRectF headRect(int head) const;

protected:
    void paintFrame(QPainter& painter, const Theme& theme) override;
    void mousePressEvent(QMouseEvent* event) override;

private:
    void paintMeters(QPainter& painter, const Theme& theme, const QRectF& room) const;
    void paintHeads(QPainter& painter, const Theme& theme) const;
    [[nodiscard]] int headCount() const;

    QImage m_thumbnail;
};

} // namespace cnm::inline widgets_trace
