#pragma once

#include "base/error.h"

#include <QImage>

#include <functional>

namespace cnm::inline video {

/// Upright, tone-mapped if it was HDR, with square pixels, and at most maxFrameSide on its longer side.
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

/// The picture that is on show at `start`, and at each `every` seconds after. For a `start` of 0, it returns whether
/// the file was sound so far.
bool readVideo(const Path& file, double start, double every, const std::stop_token& stop, const FrameUse& use);

QImage frameOfVideo(const Path& file, double time);

} // namespace cnm::inline video
