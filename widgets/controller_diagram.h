#pragma once

#include "widgets/frame_view.h"

namespace cnm {

/// The four modules feeding the controller, each flow as wide as its weight, and the word that comes out.
class ControllerDiagram : public FrameView {
    Q_OBJECT

public:
    explicit ControllerDiagram(Playback* playback);

protected:
    void paintFrame(QPainter& painter, const Theme& theme) override;
};

} // namespace cnm
