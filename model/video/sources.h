#pragma once

#include "base/error.h"

namespace cnm::inline video {

bool hasVideoSuffix(const Path& file);

/// By its name, such as /dev/video0.
bool isCameraDevice(const Path& path);

} // namespace cnm::inline video
