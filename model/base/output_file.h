#pragma once

#include "base/error.h"

#include <functional>

namespace cnm::inline base {

/// A file that a command was asked to write. Unless the user has said to overwrite, it replaces only an empty file, or
/// one that this account wrote as the same kind of result and that nobody has changed since.
class OutputFile {
public:
    /// Throws FileError at once if the file may not be replaced, so that no work is done in vain.
    OutputFile(Path file, std::string kind, bool overwrites);

    [[nodiscard]] const Path& path() const { return m_file; }

    /// Both look again, since the work may have taken hours.
    void write(std::string_view contents) const;
    void save(const std::function<void(const Path&)>& writer) const;

private:
    void requireReplaceable() const;
    [[nodiscard]] std::string identity() const;

    Path m_file;
    std::string m_kind;
    bool m_overwrites;
};

} // namespace cnm::inline base
