#pragma once

#include <QWidget>

namespace cnm::inline widgets_trace {

class PhotoView;

/// Lies over a photo while the user draws one box: by dragging, or with the arrows, Shift and Enter.
class BoxDrawer : public QWidget {
    Q_OBJECT

public:
    explicit BoxDrawer(PhotoView* view);

    void start();

Q_SIGNALS:
    /// As fractions of the photo.
    void drawn(const QRectF& box);

protected:
    bool event(QEvent* event) override;
    void paintEvent(QPaintEvent* event) override;
    void keyPressEvent(QKeyEvent* event) override;
    void mousePressEvent(QMouseEvent* event) override;
    void mouseMoveEvent(QMouseEvent* event) override;
    void mouseReleaseEvent(QMouseEvent* event) override;

private:
    [[nodiscard]] QPointF fractionAt(QPointF point) const;
    void finish(bool keeps);

    PhotoView* m_view;
    QRectF m_box;
};

} // namespace cnm::inline widgets_trace
