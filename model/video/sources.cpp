#include "video/sources.h"

#include "text/photo_names.h"

#include <algorithm>
#include <fcntl.h>
#include <linux/videodev2.h>
#include <set>
#include <sys/ioctl.h>
#include <unistd.h>

namespace cnm::inline video {
namespace {

/// A camera often has a second device, for its metadata.
std::optional<std::string> nameOfCamera(const Path& device)
{
    const int descriptor = ::open(device.c_str(), O_RDONLY | O_NONBLOCK | O_CLOEXEC);
    if (descriptor < 0) {
        return device.string();
    }
    v4l2_capability about{};
    const bool answers = ::ioctl(descriptor, VIDIOC_QUERYCAP, &about) == 0;
    ::close(descriptor);
    const uint32_t abilities =
        (about.capabilities & V4L2_CAP_DEVICE_CAPS) != 0 ? about.device_caps : about.capabilities;
    if (!answers || (abilities & V4L2_CAP_VIDEO_CAPTURE) == 0) {
        return std::nullopt;
    }
    return std::string(std::begin(about.card), std::ranges::find(about.card, 0));
}

} // namespace

bool hasVideoSuffix(const Path& file)
{
    static const std::set<std::string> suffixes{".mp4",  ".m4v", ".mov",  ".mkv", ".webm", ".avi", ".mpg",
                                                ".mpeg", ".mts", ".m2ts", ".wmv", ".ogv",  ".3gp", ".flv"};
    return suffixes.contains(suffixOf(file));
}

bool isCameraDevice(const Path& path)
{
    return path.string().starts_with("/dev/video") || path.string().starts_with("/dev/v4l/");
}

std::vector<Camera> findCameras()
{
    std::vector<Camera> cameras;
    for (std::error_code ignored; const auto& entry : std::filesystem::directory_iterator("/dev", ignored)) {
        if (const auto name = isCameraDevice(entry) ? nameOfCamera(entry) : std::nullopt) {
            cameras.push_back({entry, *name});
        }
    }
    std::ranges::sort(cameras, {},
                      [](const Camera& camera) { return std::pair(camera.device.native().size(), camera.device); });
    return cameras;
}

} // namespace cnm::inline video
