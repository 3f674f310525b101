#pragma once

#include "widgets/access/announcement.h"
#include "widgets/painters/narration.h"
#include "widgets/painters/region_painter.h"
#include "widgets/trace/frame_view.h"

namespace cnm::inline widgets_trace {

/// Says in words what the photo shows, so that colour is never the only cue.
class NarrationLine : public FrameView {
public:
    explicit NarrationLine(Playback* playback) : FrameView(playback)
    {
        setFixedHeight(32);
        setAccessibleName(tr("Narration"));
        connect(playback, &Playback::traceChanged, this,
                [this] { announce(this, frame().trace ? qText(frame().trace->sentence()) : QString()); });
        // While it plays, the words come faster than anyone could follow by ear.
        connect(playback, &Playback::frameChanged, this, [this, playback] {
            if ((!playback->isPlaying() || frame().hoveredRegion != noRegion) && m_announced != paintedText()) {
                announce(this, m_announced = paintedText());
            }
        });
    }

    [[nodiscard]] QString paintedText() const override { return narrate(frame()); }

protected:
    void paintFrame(QPainter& painter, const Theme& theme) override { paintNarration(painter, theme, frame(), rect()); }

private:
    QString m_announced;
};

} // namespace cnm::inline widgets_trace
