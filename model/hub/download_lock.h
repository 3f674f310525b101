#pragma once

#include "base/error.h"
#include "base/progress.h"

#include <QFile>

namespace cnm::inline hub {

/// An flock on `file`. It waits, and says so, while another program downloads `what`.
class DownloadLock {
public:
    DownloadLock(const Path& file, const std::string& what, const Monitor& monitor);

private:
    QFile m_file;
};

} // namespace cnm::inline hub
