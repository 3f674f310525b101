#include "studio/shell/presenter.h"

#include "widgets/controls/controls.h"

#include <QAction>
#include <QGraphicsProxyWidget>
#include <QGuiApplication>
#include <QKeyEvent>
#include <QScreen>

namespace cnm::inline studio_shell {
namespace {

constexpr QSizeF smallestSlide(1100, 600);

} // namespace

Presenter::Presenter(QWidget* parent) : Magnifier(smallestSlide, parent)
{
    setWindowFlag(Qt::Window);
    setWindowTitle(tr("Presenter"));
    setAccessibleName(tr("Presenter"));
    setBackgroundBrush(Qt::black);
}

void Presenter::present(QWidget* slide, const QList<QAction*>& keys, bool sparesWindow)
{
    QLabel* standIn = faintLabel(tr("This is on the whole screen. Esc brings it back."));
    standIn->setAlignment(Qt::AlignCenter);
    m_standIn = standIn;
    delete slide->parentWidget()->layout()->replaceWidget(slide, m_standIn);
    hold(slide);
    addActions(keys + slide->actions());
    const QScreen* own = parentWidget()->screen();
    const bool goesElsewhere = sparesWindow && own == QGuiApplication::primaryScreen();
    setGeometry((goesElsewhere ? QGuiApplication::screens().back() : own)->geometry()); // The main one is the first.
    showFullScreen();
    activateWindow();
    setFocus();
}

bool Presenter::event(QEvent* event)
{
    if (event->type() == QEvent::ShortcutOverride && !held().isVisible()) {
        event->accept(); // The key only brings the slide back.
        return true;
    }
    return QGraphicsView::event(event);
}

// Clickers send Page Up and Page Down or the arrows, B or a full stop to blank the screen, and F5 or Esc.
void Presenter::keyPressEvent(QKeyEvent* event)
{
    const auto isAny = [event](std::initializer_list<int> keys) { return std::ranges::count(keys, event->key()) > 0; };
    if (!held().isVisible() && !isAny({Qt::Key_Escape})) {
        held().show();
        return;
    }
    event->ignore();
    QCoreApplication::sendEvent(scene(), event);
    // A text field acts on Enter, and yet passes it on.
    if (event->isAccepted() || (testAttribute(Qt::WA_InputMethodEnabled) && !isAny({Qt::Key_Escape}))) {
        return;
    }
    event->accept();
    if (isAny({Qt::Key_B, Qt::Key_Period})) {
        held().hide();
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
    QWidget* slide = held().widget();
    if (slide == nullptr) {
        return;
    }
    std::ranges::for_each(actions(), [this](QAction* action) { removeAction(action); });
    hold(nullptr);
    delete m_standIn->parentWidget()->layout()->replaceWidget(m_standIn, slide);
    delete m_standIn;
    slide->show();
    parentWidget()->activateWindow();
    slide->setFocus();
}

} // namespace cnm::inline studio_shell
