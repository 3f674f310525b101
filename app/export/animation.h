#pragma once

#include "widgets/painters/figure_painter.h"

/// The whole caption, word by word at the window's pace, as the bytes of a file.
namespace cnm::inline exports {

std::string animationToGif(const AnimationStage& stage, const TraceFrame& frame);

/// H.264 through the ffmpeg program. Throws Error if that is absent.
std::string animationToMp4(const AnimationStage& stage, const TraceFrame& frame);

} // namespace cnm::inline exports
