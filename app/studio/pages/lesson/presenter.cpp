#include "studio/pages/lesson/presenter.h"

#include <QGraphicsProxyWidget>
#include <QKeyEvent>
#include <QScreen>

namespace cnm::inline studio_pages {
namespace {

constexpr double slideWidth = 1100;
constexpr double lowestSlide = 600;

} // namespace

Presenter::Presenter(QWidget* parent) : QGraphicsView(parent), m_proxy(new QGraphicsProxyWidget)
{
    setWindowFlag(Qt::Window);
    setWindowTitle(tr("Presenter"));
    setAccessibleName(tr("Presenter"));
    setScene(new QGraphicsScene(this));
    scene()->addItem(m_proxy);
    setBackgroundBrush(Qt::black);
    setFrameShape(QFrame::NoFrame);
    setRenderHints(QPainter::Antialiasing | QPainter::SmoothPixmapTransform);
    setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    setVerticalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
}

void Presenter::present(QWidget* slide)
{
    slide->setParent(nullptr);
    m_proxy->setWidget(slide);
    m_proxy->setPos(0, 0);
    m_proxy->show();
    setGeometry(parentWidget()->screen()->geometry());
    showFullScreen();
    activateWindow();
    setFocus();
    resizeEvent(nullptr);
}

void Presenter::resizeEvent(QResizeEvent* /*event*/)
{
    const double zoom = std::min(width() / slideWidth, height() / lowestSlide);
    m_proxy->resize(QSizeF(size()) / zoom);
    setSceneRect({QPointF(), QSizeF(size()) / zoom});
    setTransform(QTransform::fromScale(zoom, zoom));
}

// Clickers send Page Up and Page Down or the arrows, B or a full stop to blank the screen, and F5 or Esc.
void Presenter::keyPressEvent(QKeyEvent* event)
{
    const auto isAny = [event](std::initializer_list<int> keys) { return std::ranges::count(keys, event->key()) > 0; };
    if (isAny({Qt::Key_B, Qt::Key_Period})) {
        m_proxy->setVisible(!m_proxy->isVisible());
    } else if (isAny({Qt::Key_Escape, Qt::Key_F5})) {
        close();
    } else if (!m_proxy->isVisible()) {
        m_proxy->show();
    } else if (event->modifiers().testFlag(Qt::ShiftModifier) && isAny({Qt::Key_Left, Qt::Key_Right})) {
        Q_EMIT wordRequested(event->key() == Qt::Key_Left ? -1 : 1);
    } else if (isAny({Qt::Key_PageDown, Qt::Key_Right, Qt::Key_Down, Qt::Key_Return})) {
        Q_EMIT stepRequested(1);
    } else if (isAny({Qt::Key_PageUp, Qt::Key_Left, Qt::Key_Up, Qt::Key_Backspace})) {
        Q_EMIT stepRequested(-1);
    } else if (isAny({Qt::Key_Space})) {
        Q_EMIT pauseRequested();
    }
}

void Presenter::closeEvent(QCloseEvent* /*event*/)
{
    m_proxy->setWidget(nullptr);
    Q_EMIT ended();
}

} // namespace cnm::inline studio_pages
