#include "widgets/trace/transport_bar.h"

#include <QEvent>
#include <QHBoxLayout>
#include <QMenu>
#include <QPainter>
#include <QToolButton>

namespace cnm::inline widgets_trace {
namespace {

constexpr std::array speeds{0.25, 0.5, 1.0, 2.0, 4.0};

constexpr int buttonCount = 5; ///< The first actions.

enum class Glyph : uint8_t { Play, Pause, Step, End };

/// Drawn here because icon themes and symbol fonts may be absent.
QIcon glyphIcon(Glyph glyph, const QColor& colour, bool backwards = false)
{
    QPixmap pixmap(64, 64);
    pixmap.fill(Qt::transparent);
    QPainter painter(&pixmap);
    painter.setRenderHint(QPainter::Antialiasing);
    painter.translate(32, 32);
    painter.scale(backwards ? -4 : 4, 4);
    painter.setPen(QPen(colour, glyph == Glyph::Pause ? 3 : 1.8, Qt::SolidLine, Qt::RoundCap, Qt::RoundJoin));
    if (glyph == Glyph::Pause) {
        painter.drawLines(QList<QLineF>{{-3, -5, -3, 5}, {3, -5, 3, 5}});
    } else if (glyph == Glyph::Play) {
        painter.setBrush(colour);
        painter.drawPolygon(QPolygonF({{-4, -5.5}, {5.5, 0}, {-4, 5.5}}));
    } else {
        painter.drawPolyline(QPolygonF({{-3.5, -4.5}, {1.5, 0}, {-3.5, 4.5}}));
        if (glyph == Glyph::End) {
            painter.drawLine(QLineF(4.5, -4.5, 4.5, 4.5));
        }
    }
    return pixmap;
}

} // namespace

TransportBar::TransportBar(Playback* playback) : m_playback(playback), m_speed(new QToolButton)
{
    const auto word = [playback] { return playback->frame().word; };
    addAction(tr("First Word"), Qt::Key_Home, this, [playback] { playback->seek(0); });
    addAction(tr("Previous Word"), Qt::Key_Left, this, [=] { playback->seek(word() - 1); });
    addAction(tr("Play or Pause"), Qt::Key_Space, this, [playback] { playback->setPlaying(!playback->isPlaying()); });
    addAction(tr("Next Word"), Qt::Key_Right, this, [=] { playback->seek(word() + 1); });
    addAction(tr("Last Word"), Qt::Key_End, this, [playback] { playback->seek(playback->frame().wordCount()); });
    const auto speedUp = [playback](double factor) {
        return [=] { playback->setSpeed(std::clamp(playback->speed() * factor, speeds.front(), speeds.back())); };
    };
    addAction(tr("Slower"), Qt::Key_BracketLeft, this, speedUp(0.5));
    addAction(tr("Faster"), Qt::Key_BracketRight, this, speedUp(2));

    auto* layout = new QHBoxLayout(this);
    layout->setContentsMargins({});
    layout->setSpacing(0);
    layout->setAlignment(Qt::AlignCenter);
    for (QAction* action : actions().first(buttonCount)) {
        action->setToolTip(action->text() + " (" + action->shortcut().toString(QKeySequence::NativeText) + ")");
        auto* button = new QToolButton;
        button->setDefaultAction(action);
        button->setAutoRaise(true);
        button->setMinimumSize(30, 28);
        layout->addWidget(button);
    }
    auto* menu = new QMenu(this);
    connect(menu, &QMenu::aboutToShow, this, [=] {
        menu->clear();
        const auto offer = [&](const QString& text, bool isChosen, const std::function<void()>& choose) {
            QAction* action = menu->addAction(text, playback, choose);
            action->setCheckable(true);
            action->setChecked(isChosen);
        };
        for (const double speed : speeds) {
            offer(QString::number(speed) + "×", speed == playback->speed(), [=] { playback->setSpeed(speed); });
        }
        menu->addSeparator();
        offer(tr("Loop"), playback->loops(), [playback] { playback->setLoops(!playback->loops()); });
    });
    m_speed->setMenu(menu);
    m_speed->setPopupMode(QToolButton::InstantPopup);
    m_speed->setAutoRaise(true);
    m_speed->setMinimumSize(46, 28);
    m_speed->setAccessibleName(tr("Speed and loop"));
    m_speed->setToolTip(tr("Speed ([ and ]) and loop"));
    layout->addWidget(m_speed);
    connect(playback, &Playback::stateChanged, this, &TransportBar::refresh);
    refresh();
}

void TransportBar::changeEvent(QEvent* event)
{
    if (event->type() == QEvent::PaletteChange) {
        refresh();
    }
}

void TransportBar::refresh()
{
    const QColor colour = palette().color(QPalette::Active, QPalette::ButtonText);
    const std::array glyphs{Glyph::End, Glyph::Step, m_playback->isPlaying() ? Glyph::Pause : Glyph::Play, Glyph::Step,
                            Glyph::End};
    for (int place = 0; place < buttonCount; ++place) {
        actions().at(place)->setIcon(glyphIcon(glyphs.at(place), colour, place < 2));
    }
    m_speed->setText(QString::number(m_playback->speed()) + "×");
}

} // namespace cnm::inline widgets_trace
