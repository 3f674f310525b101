#pragma once

#include "widgets/trace/playback.h"

#include <QWidget>

class QComboBox;
class QSlider;

namespace cnm::inline widgets_trace {

/// Play, pause, step, scrub, speed and loop. Its actions() carry the keyboard shortcuts, for a menu.
class TransportBar : public QWidget {
    Q_OBJECT

public:
    explicit TransportBar(Playback* playback);

protected:
    void changeEvent(QEvent* event) override;

private:
    void refresh();

    Playback* m_playback;
    QAction* m_first;
    QAction* m_previous;
    QAction* m_play;
    QAction* m_next;
    QAction* m_last;
    QAction* m_loop;
    QSlider* m_scrubber;
    QComboBox* m_speed;
};

} // namespace cnm::inline widgets_trace
