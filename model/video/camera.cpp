#include "video/camera.h"

#include "video/ffmpeg.h"
#include "video/sources.h"

#include <QScopeGuard>

#include <algorithm>
#include <fcntl.h>
#include <linux/videodev2.h>
#include <sys/ioctl.h>
#include <unistd.h>

namespace cnm::inline video {
namespace {

constexpr std::chrono::seconds patienceWithCamera(10);
constexpr QSize wantedSize(maxFrameSide, 720);

/// The best first. Over USB 2, only compressed pictures of the wanted size come at the full rate.
constexpr std::array<std::pair<uint32_t, const char*>, 9> colourFormats{{{V4L2_PIX_FMT_MJPEG, "mjpeg"},
                                                                         {V4L2_PIX_FMT_JPEG, "mjpeg"},
                                                                         {V4L2_PIX_FMT_YUYV, "yuyv422"},
                                                                         {V4L2_PIX_FMT_UYVY, "uyvy422"},
                                                                         {V4L2_PIX_FMT_NV12, "nv12"},
                                                                         {V4L2_PIX_FMT_YUV420, "yuv420p"},
                                                                         {V4L2_PIX_FMT_RGB24, "rgb24"},
                                                                         {V4L2_PIX_FMT_BGR24, "bgr24"},
                                                                         {V4L2_PIX_FMT_H264, "h264"}}};

bool offersFormat(const AskDevice& ask, uint32_t format)
{
    for (v4l2_fmtdesc offer{.type = V4L2_BUF_TYPE_VIDEO_CAPTURE}; ask(VIDIOC_ENUM_FMT, &offer); ++offer.index) {
        if (offer.pixelformat == format) {
            return true;
        }
    }
    return false;
}

/// A driver that lists no sizes, or only a range, takes the nearest one to what it is asked for.
std::vector<QSize> sizesOf(const AskDevice& ask, uint32_t format)
{
    std::vector<QSize> sizes;
    for (v4l2_frmsizeenum offer{.pixel_format = format};
         ask(VIDIOC_ENUM_FRAMESIZES, &offer) && offer.type == V4L2_FRMSIZE_TYPE_DISCRETE; ++offer.index) {
        sizes.emplace_back(offer.discrete.width, offer.discrete.height);
    }
    return sizes.empty() ? std::vector{wantedSize} : sizes;
}

std::optional<CameraMode> bestMode(const AskDevice& ask)
{
    const auto miss = [](QSize size) {
        return std::abs(size.width() - wantedSize.width()) + std::abs(size.height() - wantedSize.height());
    };
    std::optional<CameraMode> best;
    for (const auto& [format, name] : colourFormats) {
        for (const QSize size : offersFormat(ask, format) ? sizesOf(ask, format) : std::vector<QSize>()) {
            if (!best || miss(size) < miss(best->size)) {
                best = {name, size};
            }
        }
    }
    return best;
}

std::optional<Camera> cameraAt(const Path& device)
{
    const int descriptor = ::open(device.c_str(), O_RDONLY | O_NONBLOCK | O_CLOEXEC);
    if (descriptor < 0) {
        return Camera{device, device.string()};
    }
    const auto closing = qScopeGuard([descriptor] { ::close(descriptor); });
    return describeCamera(device, [descriptor](unsigned long request, void* answer) {
        return ::ioctl(descriptor, request, answer) == 0;
    });
}

/// ffmpeg quotes the system's own words for each cause.
std::string troubleWithCamera(const Path& device, const QString& complaints, bool hasStalled)
{
    if (complaints.contains("Device or resource busy")) {
        return "Another program is using the camera. Close that program, and try again.";
    }
    if (complaints.contains("Permission denied")) {
        return "You are not allowed to use the camera " + device.string() +
               ". Ask to be added to the group \"video\", and log in again.";
    }
    if (complaints.contains("No such file or directory") || complaints.contains("No such device")) {
        return "There is no camera at " + device.string() + ". Plug it in, and try again.";
    }
    if (hasStalled) {
        return "The camera sends no picture. It may be covered by a privacy switch.";
    }
    return device.string() + " does not work as a camera (" + lastComplaint(complaints) + ").";
}

} // namespace

std::optional<Camera> describeCamera(const Path& device, const AskDevice& ask)
{
    v4l2_capability about{};
    if (!ask(VIDIOC_QUERYCAP, &about)) {
        return std::nullopt;
    }
    const uint32_t abilities =
        (about.capabilities & V4L2_CAP_DEVICE_CAPS) != 0 ? about.device_caps : about.capabilities;
    // A camera often has a second device, for its metadata. The dozens of an Intel IPU6 are parts of a pipeline that
    // the media controller would have to join up, although they list colour formats.
    if ((abilities & V4L2_CAP_VIDEO_CAPTURE) == 0 || (abilities & V4L2_CAP_IO_MC) != 0) {
        return std::nullopt;
    }
    return Camera{device, {std::begin(about.card), std::ranges::find(about.card, 0)}, bestMode(ask)};
}

void putBestCameraFirst(std::vector<Camera>& cameras)
{
    std::ranges::sort(cameras, {}, [](const Camera& camera) {
        const int width = camera.mode ? std::min(camera.mode->size.width(), wantedSize.width()) : 0;
        return std::tuple(-width, camera.device.native().size(), camera.device);
    });
}

std::vector<Camera> findCameras()
{
    std::vector<Camera> cameras;
    for (std::error_code ignored; const auto& entry : std::filesystem::directory_iterator("/dev", ignored)) {
        if (const auto camera = isCameraDevice(entry) ? cameraAt(entry) : std::nullopt) {
            cameras.push_back(*camera);
        }
    }
    putBestCameraFirst(cameras);
    return cameras;
}

QStringList inputOfCamera(const Camera& camera)
{
    // Without a size, ffmpeg keeps the one that the last program set.
    const QSize size = camera.mode ? camera.mode->size : wantedSize;
    return (camera.mode ? QStringList{"-input_format", camera.mode->format} : QStringList()) +
           QStringList{"-video_size", QString("%1x%2").arg(size.width()).arg(size.height()),
                       "-fflags",     "nobuffer",
                       "-f",          "video4linux2",
                       "-i",          QString::fromStdString(std::filesystem::absolute(camera.device))};
}

void readCamera(const Path& device, const std::stop_token& stop, const FrameUse& use)
{
    FramePipe pipe(inputOfCamera(cameraAt(device).value_or(Camera{device})), {}, patienceWithCamera, stop);
    for (bool hasWorked = false;; hasWorked = true) {
        const VideoFrame frame{pipe.next()};
        if (frame.image.isNull()) {
            throw Error(hasWorked ? "The camera has stopped. If it was unplugged, plug it in and try again."
                                  : troubleWithCamera(device, pipe.complaints(), pipe.hasStalled()));
        }
        if (!use(frame)) {
            return;
        }
    }
}

} // namespace cnm::inline video
