#include "video/ffmpeg.h"

#include "base/files.h"
#include "base/json/json.h"

#include <QDeadlineTimer>
#include <QStandardPaths>

namespace cnm::inline video {
namespace {

constexpr int millisecondsBetweenLooks = 50;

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

} // namespace

// Only files that hold their pictures themselves. A playlist under a video's name could read other files, or the
// network.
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

Json probed(const Path& file, const QString& entries, const QStringList& options)
{
    QProcess process;
    startProgram(process, "ffprobe",
                 QStringList{"-select_streams", "V:0", "-show_entries", "stream=index:" + entries, "-of", "json"} +
                     options + inputOfFile(file));
    if (!process.waitForFinished() || process.exitStatus() != QProcess::NormalExit || process.exitCode() != 0) {
        throw FileError(file, "it is no video of a kind that is read, or it is damaged (" +
                                  lastComplaint(process.readAllStandardError().trimmed()) + ")");
    }
    Json facts = parseJson(process.readAllStandardOutput().toStdString(), file);
    if (facts.value("streams", Json::array()).empty()) {
        throw FileError(file, "it has no moving picture");
    }
    return facts;
}

std::string lastComplaint(const QString& complaints)
{
    return complaints.section('\n', -1).section(": ", -1).left(200).toStdString();
}

FramePipe::FramePipe(const QStringList& input, const Filters& filters, std::optional<std::chrono::seconds> patience,
                     std::stop_token stop)
    : m_patience(patience), m_stop(std::move(stop))
{
    const QString shrink = QString("min(1,%1/max(iw*sar,ih))").arg(maxFrameSide);
    const QString scale = QString("scale=w='max(1,round(iw*sar*%1))':h='max(1,round(ih*%1))'").arg(shrink);
    startProgram(m_process, "ffmpeg",
                 input + QStringList{"-map", "0:V:0", "-vf",
                                     filters.atFullSize + "," + scale + "," + filters.whenShrunk, "-pix_fmt", "rgb24",
                                     "-c:v", "ppm", "-f", "image2pipe", "-"});
}

FramePipe::~FramePipe()
{
    m_process.kill();
    m_process.waitForFinished();
}

QImage FramePipe::next()
{
    std::array<QByteArray, 3> header; // The kind, the size, and the largest value.
    for (QByteArray& line : header) {
        line = waitUntil([this] { return m_process.canReadLine(); }) ? m_process.readLine().trimmed() : QByteArray();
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

bool FramePipe::waitUntil(const std::function<bool()>& isThere)
{
    const QDeadlineTimer deadline = m_patience ? QDeadlineTimer(*m_patience) : QDeadlineTimer(QDeadlineTimer::Forever);
    for (throwIfStopped(m_stop); !isThere(); throwIfStopped(m_stop)) {
        m_hasStalled = m_hasStalled || deadline.hasExpired();
        if (m_hasStalled || m_process.state() == QProcess::NotRunning) {
            return false;
        }
        m_process.waitForReadyRead(millisecondsBetweenLooks);
    }
    return true;
}

} // namespace cnm::inline video
