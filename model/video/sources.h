#pragma once

#include "base/error.h"

#include <vector>

namespace cnm::inline video {

bool hasVideoSuffix(const Path& file);

struct Camera {
    Path device;
    std::string name;
};

/// By its name, such as /dev/video0.
bool isCameraDevice(const Path& path);

/// Those that can capture pictures, and those that may not be opened to find out. None of them is switched on.
std::vector<Camera> findCameras();

} // namespace cnm::inline video
