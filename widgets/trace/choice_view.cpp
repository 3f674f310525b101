#include "widgets/trace/choice_view.h"

#include <QKeyEvent>
#include <QToolTip>

namespace cnm::inline widgets_trace {

ChoiceView::ChoiceView(Playback* playback, double usualWidth) : FrameView(playback), m_usualWidth(usualWidth)
{
    setMouseTracking(true);
    setFocusPolicy(Qt::TabFocus);
}

QTransform ChoiceView::zoom() const
{
    const double factor = std::clamp(std::min(width() / m_usualWidth, height() / 200.0), 1.0, 1.7);
    return QTransform::fromScale(factor, factor);
}

void ChoiceView::paintFrame(QPainter& painter, const Theme& theme)
{
    painter.save();
    painter.setTransform(zoom(), true);
    paintParts(painter, theme);
    painter.restore();
    if (pointedPart() != noPart) {
        drawBox(painter, partRect(m_pointed).adjusted(0.5, 0.5, -0.5, -0.5),
                QPen(palette().highlight(), hasFocus() ? 2.5 : 1.5), Qt::NoBrush, 4);
    }
}

bool ChoiceView::event(QEvent* event)
{
    switch (event->type()) {
    case QEvent::MouseMove:
        point(partAt(static_cast<QMouseEvent*>(event)->position()));
        break;
    case QEvent::MouseButtonPress:
        point(partAt(static_cast<QMouseEvent*>(event)->position()));
        if (pointedPart() != noPart && static_cast<QMouseEvent*>(event)->button() == Qt::LeftButton) {
            choose(m_pointed);
            return true;
        }
        break;
    case QEvent::ToolTip: // The name is taken now, since the values in it change with the word.
        if (pointedPart() != noPart) {
            QToolTip::showText(static_cast<QHelpEvent*>(event)->globalPos(), plainTooltip(partName(m_pointed)), this,
                               partRect(m_pointed).toRect());
            return true;
        }
        break;
    case QEvent::FocusIn:
        point(partCount() > 0 ? 0 : noPart);
        break;
    case QEvent::Leave:
    case QEvent::Hide:
    case QEvent::FocusOut:
        point(noPart);
        break;
    case QEvent::ShortcutOverride:
        event->setAccepted(stepOf(static_cast<QKeyEvent*>(event)->key()) != 0);
        return true;
    case QEvent::KeyPress:
        return press(static_cast<QKeyEvent*>(event)->key()) || FrameView::event(event);
    default:
        break;
    }
    return FrameView::event(event);
}

int ChoiceView::stepOf(int key) const
{
    if (key == Qt::Key_Up || key == Qt::Key_Down) {
        return key == Qt::Key_Up ? -columnCount() : columnCount();
    }
    if (columnCount() > 1 && (key == Qt::Key_Left || key == Qt::Key_Right)) {
        return key == Qt::Key_Left ? -1 : 1;
    }
    return 0;
}

bool ChoiceView::press(int key)
{
    if (const int count = partCount(); stepOf(key) != 0 && count > 0) {
        point(pointedPart() == noPart ? 0 : (((m_pointed + stepOf(key)) % count) + count) % count);
        return true;
    }
    if ((key == Qt::Key_Return || key == Qt::Key_Enter) && pointedPart() != noPart) {
        choose(m_pointed);
        return true;
    }
    return false;
}

void ChoiceView::point(int part)
{
    if (std::exchange(m_pointed, part) != part) {
        const QString name = part == noPart ? QString() : partName(part);
        setAccessibleDescription(name);
        setCursor(part == noPart ? Qt::ArrowCursor : Qt::PointingHandCursor);
        pointAt(part);
        focusPart(this, part);
        update();
    }
}

} // namespace cnm::inline widgets_trace
