#pragma once

#include "export/figures/figure.h"
#include "widgets/painters/caption_painter.h"
#include "widgets/painters/figures/overview_painter.h"

namespace cnm::inline exports {

/// One moment of the animation: the photo, a line that narrates it, the caption, and on request the views beside it.
class AnimationStage {
public:
    AnimationStage(const TraceFrame& frame, const QImage& photo, const Theme& theme, const FigureOptions& options);

    /// It has the shape of the size that was asked for, and figureAt() has that size.
    [[nodiscard]] QSize size() const { return m_size; }
    [[nodiscard]] QRectF photoRect() const { return m_photoRect; }
    [[nodiscard]] QRectF wordRect(int word) const;

    [[nodiscard]] Figure figureAt(const TraceFrame& frame) const;
    /// All but the background and the photo.
    void paintOverlay(QPainter& painter, const TraceFrame& frame) const;

private:
    void paintSide(QPainter& painter, const TraceFrame& frame) const;

    QImage m_photo;
    Theme m_theme;
    FigureOptions m_options;
    OverviewPainter m_model;
    CaptionPainter m_caption;
    QRectF m_photoRect;
    QRectF m_sideRect;
    QPointF m_captionOrigin;
    QSize m_size;
};

} // namespace cnm::inline exports
