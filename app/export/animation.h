#pragma once

#include "export/figures/figure.h"

namespace cnm::inline exports {

/// A figure for each moment of a caption, played word by word at the window's pace.
struct Animation {
    TraceFrame frame;
    std::function<Figure(const TraceFrame&)> figureAt;
};

/// Both return the bytes of a file.
std::string animationToGif(const Animation& animation);

/// H.264 through the ffmpeg program. Throws Error if that is absent.
std::string animationToMp4(const Animation& animation, double scale);

} // namespace cnm::inline exports
