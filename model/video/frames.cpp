#include "video/frames.h"

#include "base/files.h"
#include "base/json/json.h"

#include <QDeadlineTimer>
#include <QProcess>
#include <QStandardPaths>

namespace cnm::inline video {
namespace {

constexpr int millisecondsBetweenLooks = 50;
constexpr std::chrono::seconds patienceWithCamera(10);

/// Only files that hold their pictures themselves. A playlist under a video's name could read other files, or the
/// network.
QStringList inputOfFile(const Path& file)
{
    requireReadableFile(file);
    return {"-protocol_whitelist",
            "file",
            "-format_whitelist",
            "mov,matroska,avi,mpeg,mpegts,mpegvideo,asf,ogg,flv",
            "-i",
            "file:" + QString::fromStdString(file)};
}

void startProgram(QProcess& process, const QString& program, const QStringList& arguments)
{
    const QString path = QStandardPaths::findExecutable(program);
    if (!path.isEmpty()) {
        process.setStandardInputFile(QProcess::nullDevice());
        process.start(path, QStringList{"-loglevel", "error"} + arguments);
    }
    if (path.isEmpty() || !process.waitForStarted()) {
        throw Error("Cameras and videos need the ffmpeg program, so install it (apt install ffmpeg).");
    }
}

/// ffmpeg, writing one PPM picture after another.
class FramePipe {
public:
    /// It gives up after `patience` without a byte.
    FramePipe(const QStringList& input, const QString& firstFilter, std::optional<std::chrono::seconds> patience,
              std::stop_token stop)
        : m_patience(patience), m_stop(std::move(stop))
    {
        const QString shrink = QString("min(1,%1/max(iw*sar,ih))").arg(maxFrameSide);
        const QString scale = QString("scale=w='max(1,round(iw*sar*%1))':h='max(1,round(ih*%1))'").arg(shrink);
        startProgram(m_process, "ffmpeg",
                     input + QStringList{"-map", "0:V:0", "-vf", firstFilter + "," + scale, "-pix_fmt", "rgb24", "-c:v",
                                         "ppm", "-f", "image2pipe", "-"});
    }

    ~FramePipe()
    {
        m_process.kill();
        m_process.waitForFinished();
    }

    FramePipe(const FramePipe&) = delete;
    FramePipe& operator=(const FramePipe&) = delete;

    /// Null at the end.
    QImage next()
    {
        std::array<QByteArray, 3> header; // The kind, the size, and the largest value.
        for (QByteArray& line : header) {
            line =
                waitUntil([this] { return m_process.canReadLine(); }) ? m_process.readLine().trimmed() : QByteArray();
        }
        const QList<QByteArray> sides = header[1].split(' ');
        const QSize size(sides.value(0).toInt(), sides.value(1).toInt());
        const qint64 rowBytes = qint64{3} * size.width();
        if (size.isEmpty() || !waitUntil([&] { return m_process.bytesAvailable() >= rowBytes * size.height(); })) {
            return {};
        }
        QImage image(size, QImage::Format_RGB888);
        for (int row = 0; row < size.height(); ++row) {
            m_process.read(reinterpret_cast<char*>(image.scanLine(row)), rowBytes);
        }
        return image;
    }

    [[nodiscard]] QString complaints() { return QString::fromUtf8(m_process.readAllStandardError()).trimmed(); }
    [[nodiscard]] bool hasStalled() const { return m_hasStalled; }

private:
    bool waitUntil(const std::function<bool()>& isThere)
    {
        const QDeadlineTimer deadline =
            m_patience ? QDeadlineTimer(*m_patience) : QDeadlineTimer(QDeadlineTimer::Forever);
        for (throwIfStopped(m_stop); !isThere(); throwIfStopped(m_stop)) {
            m_hasStalled = m_hasStalled || deadline.hasExpired();
            if (m_hasStalled || m_process.state() == QProcess::NotRunning) {
                return false;
            }
            m_process.waitForReadyRead(millisecondsBetweenLooks);
        }
        return true;
    }

    QProcess m_process;
    std::optional<std::chrono::seconds> m_patience;
    std::stop_token m_stop;
    bool m_hasStalled = false;
};

/// ffmpeg's last line, without the name of its input.
std::string lastComplaint(const QString& complaints)
{
    return complaints.section('\n', -1).section(": ", -1).left(200).toStdString();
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

VideoFacts probeVideo(const Path& file)
{
    QProcess process;
    startProgram(
        process, "ffprobe",
        QStringList{"-select_streams", "V:0", "-show_entries", "format=duration:stream=r_frame_rate", "-of", "json"} +
            inputOfFile(file));
    if (!process.waitForFinished() || process.exitStatus() != QProcess::NormalExit || process.exitCode() != 0) {
        throw FileError(file, "it is no video, or it is damaged (" +
                                  lastComplaint(process.readAllStandardError().trimmed()) + ")");
    }
    const Json facts = parseJson(process.readAllStandardOutput().toStdString(), file);
    if (facts.value("streams", Json::array()).empty()) {
        throw FileError(file, "it has no moving picture");
    }
    const QString rate = QString::fromStdString(facts["streams"][0].value("r_frame_rate", ""));
    return {QString::fromStdString(facts.value("/format/duration"_json_pointer, "")).toDouble(),
            rate.section('/', 0, 0).toDouble() / std::max(1.0, rate.section('/', 1).toDouble())};
}

bool readVideo(const Path& file, double start, double every, const std::stop_token& stop, const FrameUse& use)
{
    // Rounding up takes the last frame at or before each moment. By default it would be half an interval late.
    FramePipe pipe(QStringList{"-ss", QString::number(start, 'f', 6)} + inputOfFile(file),
                   QString("fps=1/%1:start_time=0:round=up").arg(every, 0, 'f', 9), std::nullopt, stop);
    for (int index = 0;; ++index) {
        constexpr double microseconds = 1e6;
        const VideoFrame frame{pipe.next(), std::round((start + (index * every)) * microseconds) / microseconds};
        if (frame.image.isNull()) {
            const QString complaints = pipe.complaints();
            if (index == 0 && (start == 0 || !complaints.isEmpty())) {
                throw FileError(file, "no picture can be read from it" +
                                          (complaints.isEmpty() ? "" : " (" + lastComplaint(complaints) + ")"));
            }
            return complaints.isEmpty();
        }
        if (!use(frame)) {
            return true;
        }
    }
}

QImage frameOfVideo(const Path& file, double time)
{
    // Seeking drops the frame that is on show at that moment, unless it begins a little earlier.
    const double lead = std::min(time, 1.0);
    QImage image;
    readVideo(file, time - lead, lead > 0 ? lead : 1, {}, [&](const VideoFrame& frame) {
        image = frame.image;
        return frame.time < time - (lead / 2);
    });
    return image.isNull() ? throw FileError(file, "it ends before that frame") : image;
}

void readCamera(const Path& device, const std::stop_token& stop, const FrameUse& use)
{
    FramePipe pipe(
        {"-fflags", "nobuffer", "-f", "video4linux2", "-i", QString::fromStdString(std::filesystem::absolute(device))},
        "null", patienceWithCamera, stop);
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
