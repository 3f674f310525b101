#pragma once

#include "studio/pages/live/gliding_boxes.h"
#include "widgets/painters/caption_painter.h"

#include <QElapsedTimer>
#include <QImage>
#include <QTimer>
#include <QWidget>

namespace cnm::inline studio_pages {

/// The moving picture with its boxes, over its caption.
class LiveView : public QWidget {
    Q_OBJECT

public:
    LiveView();

    void setPicture(const QImage& picture);
    /// Null for none.
    void setTrace(const std::shared_ptr<const Trace>& trace);
    /// Shown where the picture or the caption is missing.
    void setPlaceholder(const QString& text);

    [[nodiscard]] const QImage& picture() const { return m_picture; }
    [[nodiscard]] const std::shared_ptr<const Trace>& trace() const { return m_frame.trace; }

protected:
    void paintEvent(QPaintEvent* event) override;
    void resizeEvent(QResizeEvent* /*event*/) override { layOutCaption(); }

private:
    void paintBoxes(QPainter& painter, const QRectF& place) const;
    void layOutCaption();

    QImage m_picture;
    TraceFrame m_frame;
    CaptionPainter m_caption;
    double m_zoom = 1; ///< Of the caption.
    QString m_placeholder;
    GlidingBoxes m_boxes;
    QTimer m_gliding;
    QElapsedTimer m_sinceGlide;
};

} // namespace cnm::inline studio_pages
