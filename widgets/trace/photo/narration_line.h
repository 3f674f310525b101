#pragma once

#include "widgets/painters/region_painter.h"
#include "widgets/trace/frame_view.h"

namespace cnm::inline widgets_trace {

/// Says in words what the photo shows, so that colour is never the only cue.
class NarrationLine : public FrameView {
public:
    explicit NarrationLine(Playback* playback) : FrameView(playback) { setFixedHeight(42); }

protected:
    void paintFrame(QPainter& painter, const Theme& theme) override { paintNarration(painter, theme, frame(), rect()); }
};

} // namespace cnm::inline widgets_trace
