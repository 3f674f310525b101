#pragma once

#include <QGraphicsView>

namespace cnm::inline widgets_controls {

/// Shows a widget larger or smaller, so that it is laid out as if it had at least `least` points.
class Magnifier : public QGraphicsView {
public:
    Magnifier(QSizeF least, QWidget* parent);

    /// Gives up the one before, which then has no parent. May be null.
    void hold(QWidget* content);
    [[nodiscard]] QGraphicsProxyWidget& held() const { return *m_proxy; }

protected:
    void resizeEvent(QResizeEvent* event) override;

private:
    QSizeF m_least;
    QGraphicsProxyWidget* m_proxy;
};

/// Holds its content as a layout would, and shrinks the whole of it where there is less room than `least`.
class ShrinkingFrame : public QWidget {
public:
    ShrinkingFrame(QWidget* content, QSize least);

protected:
    void resizeEvent(QResizeEvent* event) override;

private:
    QWidget* m_content;
    QSize m_least;
    Magnifier* m_magnifier;
};

} // namespace cnm::inline widgets_controls
