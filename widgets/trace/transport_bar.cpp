#include "widgets/trace/transport_bar.h"

#include <QAction>
#include <QCheckBox>
#include <QComboBox>
#include <QEvent>
#include <QHBoxLayout>
#include <QMouseEvent>
#include <QPainter>
#include <QSlider>
#include <QToolButton>

namespace cnm::inline widgets_trace {
namespace {

constexpr std::array speeds{0.25, 0.5, 1.0, 2.0, 4.0};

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

/// A click goes straight to the word under it, in any style.
class Scrubber : public QSlider {
public:
    Scrubber() : QSlider(Qt::Horizontal) {}

protected:
    void mousePressEvent(QMouseEvent* event) override { mouseMoveEvent(event); }
    void mouseMoveEvent(QMouseEvent* event) override { setValue(qRound(maximum() * event->position().x() / width())); }
};

} // namespace

TransportBar::TransportBar(Playback* playback) : m_playback(playback), m_scrubber(new Scrubber), m_speed(new QComboBox)
{
    const auto word = [playback] { return playback->frame().word; };
    m_first = addAction(tr("First Word"), Qt::Key_Home, this, [playback] { playback->seek(0); });
    m_previous = addAction(tr("Previous Word"), Qt::Key_Left, this, [=] { playback->seek(word() - 1); });
    m_play = addAction(tr("Play or Pause"), Qt::Key_Space, this,
                       [playback] { playback->setPlaying(!playback->isPlaying()); });
    m_next = addAction(tr("Next Word"), Qt::Key_Right, this, [=] { playback->seek(word() + 1); });
    m_last =
        addAction(tr("Last Word"), Qt::Key_End, this, [playback] { playback->seek(playback->frame().wordCount()); });
    addAction(tr("Slower"), Qt::Key_BracketLeft, this,
              [this] { m_speed->setCurrentIndex(std::max(0, m_speed->currentIndex() - 1)); });
    addAction(tr("Faster"), Qt::Key_BracketRight, this,
              [this] { m_speed->setCurrentIndex(std::min(m_speed->count() - 1, m_speed->currentIndex() + 1)); });
    m_loop = addAction(tr("Loop"), Qt::Key_L, playback, &Playback::setLoops);
    m_loop->setCheckable(true);

    auto* layout = new QHBoxLayout(this);
    layout->setContentsMargins({});
    layout->setSpacing(4);
    for (QAction* action : {m_first, m_previous, m_play, m_next, m_last}) {
        action->setToolTip(action->text() + " (" + action->shortcut().toString(QKeySequence::NativeText) + ")");
        auto* button = new QToolButton;
        button->setDefaultAction(action);
        button->setAutoRaise(true);
        button->setMinimumSize(30, 28);
        layout->addWidget(button);
    }
    auto* loop = new QCheckBox(m_loop->text());
    loop->setToolTip(tr("Loop (L)"));
    connect(loop, &QCheckBox::clicked, playback, &Playback::setLoops);
    connect(m_loop, &QAction::toggled, loop, &QCheckBox::setChecked);
    layout->addWidget(m_scrubber, 1);
    layout->addWidget(m_speed);
    layout->addWidget(loop);

    m_scrubber->setAccessibleName(tr("Word"));
    m_speed->setAccessibleName(tr("Speed"));
    m_speed->setToolTip(tr("Speed ([ and ])"));
    for (const double speed : speeds) {
        m_speed->addItem(QString::number(speed) + "×", speed);
    }
    connect(m_scrubber, &QSlider::valueChanged, playback, &Playback::seek);
    connect(m_speed, &QComboBox::currentIndexChanged, this,
            [this] { m_playback->setSpeed(m_speed->currentData().toDouble()); });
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
    m_first->setIcon(glyphIcon(Glyph::End, colour, true));
    m_previous->setIcon(glyphIcon(Glyph::Step, colour, true));
    m_play->setIcon(glyphIcon(m_playback->isPlaying() ? Glyph::Pause : Glyph::Play, colour));
    m_next->setIcon(glyphIcon(Glyph::Step, colour));
    m_last->setIcon(glyphIcon(Glyph::End, colour));
    m_loop->setChecked(m_playback->loops());

    const QSignalBlocker quietScrubber(m_scrubber);
    const QSignalBlocker quietSpeed(m_speed);
    m_scrubber->setRange(0, std::max(0, m_playback->frame().wordCount() - 1));
    m_scrubber->setValue(m_playback->frame().word);
    m_speed->setCurrentIndex(m_speed->findData(m_playback->speed()));
}

} // namespace cnm::inline widgets_trace
