#include "hub/download_lock.h"

#include "hub/download.h"

#include <sys/file.h>

namespace cnm::inline hub {

DownloadLock::DownloadLock(const Path& file, const std::string& what, const Monitor& monitor) : m_file(file)
{
    std::filesystem::create_directories(file.parent_path());
    if (!m_file.open(QIODevice::ReadWrite)) {
        throw Error((m_file.fileName() + " cannot be written: " + m_file.errorString()).toStdString());
    }
    m_file.setPermissions(m_file.permissions() | QFile::WriteGroup);
    while (::flock(m_file.handle(), LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK) {
        monitor.progress({"Waiting for another download of " + what, 0, 0});
        waitUnlessStopped(std::chrono::milliseconds(200), monitor.stop);
    }
}

} // namespace cnm::inline hub
