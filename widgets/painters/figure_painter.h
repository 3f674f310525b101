#pragma once

#include "widgets/painters/caption_painter.h"

#include <QImage>

/// Pictures of a trace for paper, slides and the web. They use the same painters as the window, on any paint device.
namespace cnm::inline widgets_painters {

struct Figure {
    QSize size;
    std::function<void(QPainter&)> paint;
};

/// The paper's Figure 6: the caption in its modules' colours, and for each word its weights and where it looked.
Figure modulesFigure(const TraceFrame& frame, const QImage& photo, const Theme& theme);

/// The paper's Figure 9: for each RELATION word, the attended region and its self-attention. Throws Error if there is
/// no such word.
Figure relationsFigure(const TraceFrame& shown, const QImage& photo, const Theme& theme);

/// One moment of the animation: the photo, a line that narrates it, and the caption.
class AnimationStage {
public:
    AnimationStage(const TraceFrame& frame, const QImage& photo, const Theme& theme);

    /// Both sides are even, as video needs.
    [[nodiscard]] QSize size() const { return m_size; }
    [[nodiscard]] QRectF photoRect() const { return m_photoRect; }
    [[nodiscard]] QRectF wordRect(int word) const;

    void paint(QPainter& painter, const TraceFrame& frame) const;
    /// All but the background and the photo.
    void paintOverlay(QPainter& painter, const TraceFrame& frame) const;

private:
    [[nodiscard]] QPointF captionOrigin() const;

    QImage m_photo;
    Theme m_theme;
    CaptionPainter m_caption;
    QRectF m_photoRect;
    QSize m_size;
};

} // namespace cnm::inline widgets_painters
