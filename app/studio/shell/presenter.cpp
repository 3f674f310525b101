#include "studio/shell/presenter.h"

#include "widgets/controls/controls.h"

#include <QAction>
#include <QGraphicsProxyWidget>
#include <QKeyEvent>
#include <QScreen>

namespace cnm::inline studio_shell {
namespace {

constexpr QSizeF smallestSlide(1100, 600);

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

void Presenter::present(QWidget* slide, const QList<QAction*>& keys)
{
    QLabel* standIn = faintLabel(tr("This is on the whole screen. Esc brings it back."));
    standIn->setAlignment(Qt::AlignCenter);
    m_standIn = standIn;
    delete slide->parentWidget()->layout()->replaceWidget(slide, m_standIn);
    slide->setParent(nullptr);
    m_proxy->setWidget(slide);
    m_proxy->setPos(0, 0);
    m_proxy->show();
    addActions(keys);
    setGeometry(parentWidget()->screen()->geometry());
    showFullScreen();
    activateWindow();
    setFocus();
    resizeEvent(nullptr);
}

void Presenter::resizeEvent(QResizeEvent* /*event*/)
{
    const double zoom = std::min(width() / smallestSlide.width(), height() / smallestSlide.height());
    m_proxy->resize(QSizeF(size()) / zoom);
    setSceneRect({QPointF(), QSizeF(size()) / zoom});
    setTransform(QTransform::fromScale(zoom, zoom));
}

bool Presenter::event(QEvent* event)
{
    if (event->type() == QEvent::ShortcutOverride && !m_proxy->isVisible()) {
        event->accept(); // The key only brings the slide back.
        return true;
    }
    return QGraphicsView::event(event);
}

// Clickers send Page Up and Page Down or the arrows, B or a full stop to blank the screen, and F5 or Esc.
void Presenter::keyPressEvent(QKeyEvent* event)
{
    const auto isAny = [event](std::initializer_list<int> keys) { return std::ranges::count(keys, event->key()) > 0; };
    if (!m_proxy->isVisible() && !isAny({Qt::Key_Escape})) {
        m_proxy->show();
        return;
    }
    event->ignore();
    QCoreApplication::sendEvent(scene(), event);
    if (event->isAccepted()) {
        return;
    }
    event->accept();
    if (isAny({Qt::Key_B, Qt::Key_Period})) {
        m_proxy->hide();
    } else if (isAny({Qt::Key_Escape, Qt::Key_F5})) {
        close();
    } else if (isAny({Qt::Key_PageDown, Qt::Key_Down, Qt::Key_Return})) {
        triggerActionOf(Qt::Key_PageDown);
    } else if (isAny({Qt::Key_PageUp, Qt::Key_Up, Qt::Key_Backspace})) {
        triggerActionOf(Qt::Key_PageUp);
    }
}

void Presenter::triggerActionOf(Qt::Key key)
{
    for (QAction* action : actions()) {
        if (action->shortcuts().contains(key)) {
            action->trigger();
        }
    }
}

void Presenter::closeEvent(QCloseEvent* /*event*/)
{
    QWidget* slide = m_proxy->widget();
    if (slide == nullptr) {
        return;
    }
    std::ranges::for_each(actions(), [this](QAction* action) { removeAction(action); });
    m_proxy->setWidget(nullptr);
    delete m_standIn->parentWidget()->layout()->replaceWidget(m_standIn, slide);
    delete m_standIn;
    slide->show();
    parentWidget()->activateWindow();
    slide->setFocus();
}

} // namespace cnm::inline studio_shell
