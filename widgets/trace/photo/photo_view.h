#pragma once

#include "widgets/painters/overlay_layout.h"
#include "widgets/trace/frame_view.h"

namespace cnm::inline widgets_trace {

/// The photo under the current word's attention. The wheel zooms, dragging pans, and a double click fits.
class PhotoView : public FrameView {
    Q_OBJECT

public:
    explicit PhotoView(Playback* playback);

    void setPhoto(const QImage& photo);

    /// About the centre of the view.
    void zoomBy(double factor) { zoomAt(QRectF(rect()).center(), factor); }
    void panBy(QPointF pixels);
    void fit();

    /// Where the whole photo is drawn; larger than the widget when zoomed.
    [[nodiscard]] QRectF photoRect() const;

    /// The parts are the regions.
    [[nodiscard]] int partCount() const override
    {
        return frame().trace ? static_cast<int>(frame().trace->regions.size()) : 0;
    }
    [[nodiscard]] QRectF partRect(int part) const override { return regionRect(*frame().trace, part, photoRect()); }
    [[nodiscard]] QString partName(int part) const override;
    [[nodiscard]] bool isCurrentPart(int part) const override;
    void choose(int part) override { Q_EMIT regionClicked(part); }

Q_SIGNALS:
    /// noRegion for a click beside the photo.
    void regionClicked(int region);
    /// By a right click, or by the menu key for the region that is pointed at. The point is on the screen.
    void menuRequested(int region, QPoint point);

protected:
    void paintFrame(QPainter& painter, const Theme& theme) override;
    void wheelEvent(QWheelEvent* event) override;
    void mousePressEvent(QMouseEvent* event) override;
    void mouseMoveEvent(QMouseEvent* event) override;
    void mouseReleaseEvent(QMouseEvent* event) override;
    void mouseDoubleClickEvent(QMouseEvent* event) override;
    void contextMenuEvent(QContextMenuEvent* event) override;
    void leaveEvent(QEvent* /*event*/) override { playback().setHoveredRegion(noRegion); }

private:
    void zoomAt(QPointF point, double factor);

    QImage m_photo;
    QPixmap m_fitted; ///< Scaled once, since a painter's own scaling is slow and aliases.
    double m_zoom = 1;
    QPointF m_pan;
    QPointF m_dragPosition;
    std::optional<QPointF> m_pressed; ///< While the press may still end as a click.
    QTimer m_click;
    int m_clickedRegion = noRegion;
};

} // namespace cnm::inline widgets_trace
