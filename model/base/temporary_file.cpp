#include "base/temporary_file.h"

#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include <mutex>
#include <random>
#include <regex>
#include <set>

namespace cnm::inline base {

TemporaryFile::TemporaryFile(const Path& folder, mode_t mode)
{
    removeAbandonedFiles(folder);
    for (std::random_device random;; ::close(m_descriptor)) {
        m_path = folder / (".cnm-" + std::to_string(random()) + std::to_string(random()) + ".tmp");
        m_descriptor = ::open(m_path.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, mode);
        // Another program may have taken it for abandoned before it was locked.
        if (m_descriptor < 0 || ::flock(m_descriptor, LOCK_EX) != 0 || ::access(m_path.c_str(), F_OK) == 0) {
            return;
        }
    }
}

TemporaryFile::~TemporaryFile()
{
    if (m_descriptor >= 0) {
        ::unlink(m_path.c_str());
        ::close(m_descriptor);
    }
}

bool isTemporaryFile(const Path& file)
{
    static const std::regex ours(R"(\.cnm-\d+\.tmp)");
    return file.extension() == ".tmp" && std::regex_match(file.filename().string(), ours);
}

void removeAbandonedFiles(const Path& folder)
{
    static std::mutex mutex;
    static std::set<Path> listed;
    if (const std::scoped_lock lock(mutex); !listed.insert(folder).second) {
        return;
    }
    std::error_code error;
    for (std::filesystem::directory_iterator entry(folder / ".", error), end; entry != end; entry.increment(error)) {
        if (isTemporaryFile(*entry)) {
            removeUnlessInUse(*entry);
        }
    }
}

void removeUnlessInUse(const Path& file)
{
    const int descriptor = ::open(file.c_str(), O_WRONLY | O_NONBLOCK | O_NOFOLLOW | O_CLOEXEC);
    if (descriptor < 0) {
        return;
    }
    // Some cluster file systems have no locks, and there only its age tells.
    std::error_code ignored;
    const bool isOld =
        std::filesystem::last_write_time(file, ignored) < std::chrono::file_clock::now() - std::chrono::hours(1);
    if (::flock(descriptor, LOCK_EX | LOCK_NB) == 0 || (errno != EWOULDBLOCK && isOld)) {
        ::unlink(file.c_str());
    }
    ::close(descriptor);
}

} // namespace cnm::inline base
