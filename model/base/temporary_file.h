#pragma once

#include "base/error.h"

#include <sys/types.h>

namespace cnm::inline base {

/// A hidden file that is to take another's place in this folder. It is locked while this lives, and removed unless it
/// was renamed.
class TemporaryFile {
public:
    /// After a failure the descriptor is negative, and errno has the cause.
    TemporaryFile(const Path& folder, mode_t mode);
    ~TemporaryFile();
    TemporaryFile(const TemporaryFile&) = delete;
    TemporaryFile& operator=(const TemporaryFile&) = delete;

    [[nodiscard]] const Path& path() const { return m_path; }
    [[nodiscard]] int descriptor() const { return m_descriptor; }

private:
    Path m_path;
    int m_descriptor = -1;
};

bool isTemporaryFile(const Path& file);

/// Removes those that a killed program left. It lists a folder only once in a process.
void removeAbandonedFiles(const Path& folder);

void removeUnlessInUse(const Path& file);

} // namespace cnm::inline base
