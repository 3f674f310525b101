#include "widgets/trace/photo/box_drawer.h"

#include "widgets/trace/photo/photo_view.h"

#include <QKeyEvent>

namespace cnm::inline widgets_trace {
namespace {

constexpr double keyStep = 0.025;
constexpr double smallestSide = 0.01;

} // namespace

BoxDrawer::BoxDrawer(PhotoView* view) : QWidget(view), m_view(view)
{
    setAccessibleName(tr("Draw a region"));
    setFocusPolicy(Qt::StrongFocus);
    setCursor(Qt::CrossCursor);
    hide();
}

void BoxDrawer::start()
{
    m_box = {0.35, 0.35, 0.3, 0.3};
    setGeometry(m_view->rect());
    show();
    setFocus();
}

bool BoxDrawer::event(QEvent* event)
{
    if (event->type() == QEvent::ShortcutOverride) {
        event->accept();
        return true;
    }
    if (event->type() == QEvent::FocusOut) {
        hide();
    }
    return QWidget::event(event);
}

void BoxDrawer::paintEvent(QPaintEvent* /*event*/)
{
    const QRectF photo = m_view->photoRect();
    const QRectF box =
        QTransform::fromTranslate(photo.x(), photo.y()).scale(photo.width(), photo.height()).mapRect(m_box);
    QPainter painter(this);
    painter.setPen(QPen(Qt::black, 4));
    painter.drawRect(box);
    painter.setPen(QPen(Qt::white, 2, Qt::DashLine));
    painter.drawRect(box);
    const QRectF hint(0, height() - 26, width(), 26);
    painter.fillRect(hint, QColor(0, 0, 0, 200));
    painter.setFont(sizedFont(font(), 12));
    painter.drawText(hint, Qt::AlignCenter,
                     tr("Drag a box · or arrows move it, Shift sizes it, Enter adds it · Esc cancels"));
}

void BoxDrawer::keyPressEvent(QKeyEvent* event)
{
    const auto is = [event](Qt::Key key) { return event->key() == key ? keyStep : 0; };
    const QPointF shift(is(Qt::Key_Right) - is(Qt::Key_Left), is(Qt::Key_Down) - is(Qt::Key_Up));
    const QRectF moved = event->modifiers().testFlag(Qt::ShiftModifier) ? m_box.adjusted(0, 0, shift.x(), shift.y())
                                                                        : m_box.translated(shift);
    if (std::min(moved.width(), moved.height()) > smallestSide &&
        QRectF(-0.001, -0.001, 1.002, 1.002).contains(moved)) {
        m_box = moved;
        update();
    }
    if (event->key() == Qt::Key_Return || event->key() == Qt::Key_Enter || event->key() == Qt::Key_Escape) {
        finish(event->key() != Qt::Key_Escape);
    }
}

QPointF BoxDrawer::fractionAt(QPointF point) const
{
    const QRectF photo = m_view->photoRect();
    return {(point.x() - photo.x()) / photo.width(), (point.y() - photo.y()) / photo.height()};
}

void BoxDrawer::mousePressEvent(QMouseEvent* event)
{
    m_box = {fractionAt(event->position()), QSizeF(0, 0)};
}

void BoxDrawer::mouseMoveEvent(QMouseEvent* event)
{
    m_box.setBottomRight(fractionAt(event->position()));
    update();
}

void BoxDrawer::mouseReleaseEvent(QMouseEvent* event)
{
    mouseMoveEvent(event);
    finish(true);
}

void BoxDrawer::finish(bool keeps)
{
    m_view->setFocus();
    hide();
    if (const QRectF box = m_box.normalized() & QRectF(0, 0, 1, 1);
        keeps && std::min(box.width(), box.height()) > smallestSide) {
        Q_EMIT drawn(box);
    }
}

} // namespace cnm::inline widgets_trace
