#pragma once

#include "widgets/frame_view.h"

namespace cnm {

/// Says in one line what the photo shows, so that colour is never the only cue.
class NarrationLine : public FrameView {
public:
    explicit NarrationLine(Playback* playback) : FrameView(playback) { setFixedHeight(24); }

protected:
    void paintFrame(QPainter& painter, const Theme& theme) override
    {
        painter.setFont(sizedFont(font(), 13));
        painter.setPen(theme.text);
        painter.drawText(rect(), Qt::AlignCenter,
                         painter.fontMetrics().elidedText(narrate(frame()), Qt::ElideRight, width()));
    }
};

} // namespace cnm
