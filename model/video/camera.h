#pragma once

#include "video/frames.h"

#include <optional>
#include <vector>

namespace cnm::inline video {

struct CameraMode {
    QString format; ///< By ffmpeg's name for it.
    QSize size;
};

struct Camera {
    Path device;
    std::string name;
    std::optional<CameraMode> mode; ///< The one to ask for, if it offers one in colour.
};

/// An ioctl of Video4Linux. Returns whether it succeeded.
using AskDevice = std::function<bool(unsigned long request, void* answer)>;

/// Nothing for a device that gives no pictures by itself.
std::optional<Camera> describeCamera(const Path& device, const AskDevice& ask);

/// Many laptops have an infrared camera too. It is grey, or else it is smaller than the colour one.
void putBestCameraFirst(std::vector<Camera>& cameras);

/// The best first. Those that may not be opened to find out are listed too. None of them is switched on.
std::vector<Camera> findCameras();

/// The arguments with which ffmpeg opens it.
QStringList inputOfCamera(const Camera& camera);

/// Runs the ffmpeg program and blocks. The camera is off again when this ends. Throws Error with a sentence for the
/// user, or Cancelled.
void readCamera(const Path& device, const std::stop_token& stop, const FrameUse& use);

} // namespace cnm::inline video
