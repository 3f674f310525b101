#pragma once

#include "widgets/trace/playback.h"

#include <QWidget>

class QToolButton;

namespace cnm::inline widgets_trace {

/// Play, pause and step, with the speed and the loop behind one button. Its actions() carry the keys.
class TransportBar : public QWidget {
    Q_OBJECT

public:
    explicit TransportBar(Playback* playback);

protected:
    void changeEvent(QEvent* event) override;

private:
    void refresh();

    Playback* m_playback;
    QToolButton* m_speed;
};

} // namespace cnm::inline widgets_trace
