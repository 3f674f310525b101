#pragma once

#include "widgets/frame_view.h"

namespace cnm {

/// The likeliest next words as bars, with the one that the search chose marked.
class CandidatesView : public FrameView {
    Q_OBJECT

public:
    explicit CandidatesView(Playback* playback);

protected:
    void paintFrame(QPainter& painter, const Theme& theme) override;
};

} // namespace cnm
