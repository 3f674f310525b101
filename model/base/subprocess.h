#pragma once

#include "base/error.h"

#include <vector>

namespace cnm::inline base {

/// Runs a program from the PATH, without a shell, and waits for it. Its output and errors go to `log`. Returns whether
/// it succeeded, and throws Error if it cannot be started.
bool runProgram(std::vector<std::string> arguments, const Path& log);

/// A new folder for temporary files, which is removed with this object.
class TemporaryFolder {
public:
    TemporaryFolder();
    ~TemporaryFolder();
    TemporaryFolder(const TemporaryFolder&) = delete;
    TemporaryFolder& operator=(const TemporaryFolder&) = delete;

    Path operator/(const std::string& name) const { return m_path / name; }

private:
    Path m_path;
};

} // namespace cnm::inline base
