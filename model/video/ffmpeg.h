#pragma once

#include "base/json/json_fwd.h"
#include "video/frames.h"

#include <QProcess>

/// Running the programs ffmpeg and ffprobe.
namespace cnm::inline video {

/// The arguments that name a video.
QStringList inputOfFile(const Path& file);

/// What ffprobe says of the moving picture of a file. Throws FileError if there is none.
Json probed(const Path& file, const QString& entries, const QStringList& options = {});

/// ffmpeg's last line, without the name of its input.
std::string lastComplaint(const QString& complaints);

/// ffmpeg, writing one PPM picture after another.
class FramePipe {
public:
    struct Filters {
        QString atFullSize = "null";
        QString whenShrunk = "null";
    };

    /// It gives up after `patience` without a byte.
    FramePipe(const QStringList& input, const Filters& filters, std::optional<std::chrono::seconds> patience,
              std::stop_token stop);
    ~FramePipe();
    FramePipe(const FramePipe&) = delete;
    FramePipe& operator=(const FramePipe&) = delete;

    /// Null at the end.
    QImage next();

    [[nodiscard]] QString complaints() { return QString::fromUtf8(m_process.readAllStandardError()).trimmed(); }
    [[nodiscard]] bool hasStalled() const { return m_hasStalled; }

private:
    bool waitUntil(const std::function<bool()>& isThere);

    QProcess m_process;
    std::optional<std::chrono::seconds> m_patience;
    std::stop_token m_stop;
    bool m_hasStalled = false;
};

} // namespace cnm::inline video
