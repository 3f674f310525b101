#include "experiment/run_lock.h"

#include "base/files.h"

#include <fcntl.h>
#include <sys/file.h>
#include <unistd.h>

namespace cnm::inline experiment {

RunLock::RunLock(const Path& folder)
{
    requireWritable(folder / ".lock");
    std::error_code ignored; // Opening the file below reports the cause.
    std::filesystem::create_directories(folder, ignored);
    m_descriptor = ::open((folder / ".lock").c_str(), O_RDWR | O_CREAT | O_CLOEXEC, 0666);
    if (m_descriptor < 0) {
        throw FileError(folder, "cannot be written (" + std::generic_category().message(errno) + ")");
    }
    // Some cluster file systems have no locks. Work goes on there without one.
    if (::flock(m_descriptor, LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK) {
        ::close(m_descriptor);
        throw RunIsBusy(folder);
    }
    for (const auto& entry : std::filesystem::directory_iterator(folder, ignored)) {
        const Path& file = entry.path();
        if (file.extension() == ".tmp" && file.stem().stem().extension() == ".safetensors") { // From earlier versions.
            std::filesystem::remove(file, ignored);
        }
    }
}

RunLock::~RunLock()
{
    ::close(m_descriptor);
}

} // namespace cnm::inline experiment
