#pragma once

#include "base/error.h"

#include <QImage>

#include <functional>

namespace cnm::inline video {

/// Upright, with square pixels, and at most maxFrameSide on its longer side.
struct VideoFrame {
    QImage image;
    double time = 0; ///< Seconds from the start of a video; 0 for a camera.
};

inline constexpr int maxFrameSide = 1280;

struct VideoFacts {
    double seconds = 0; ///< 0 if the file does not say.
    double framesPerSecond = 0;
};

// These run the ffmpeg program and block. They throw Error with a sentence for the user, or Cancelled.

VideoFacts probeVideo(const Path& file);

/// Returns whether to go on.
using FrameUse = std::function<bool(const VideoFrame&)>;

/// The picture that is on show at `start`, and at each `every` seconds after. Returns whether the file was sound so
/// far.
bool readVideo(const Path& file, double start, double every, const std::stop_token& stop, const FrameUse& use);

QImage frameOfVideo(const Path& file, double time);

/// The camera is off again when this ends.
void readCamera(const Path& device, const std::stop_token& stop, const FrameUse& use);

} // namespace cnm::inline video
