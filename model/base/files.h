#pragma once

#include "base/error.h"

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace cnm::inline base {

/// Throws FileError unless `file` is a regular file that can be read.
void requireReadableFile(const Path& file);

/// Whether it is a regular file that is not empty.
bool holdsSomething(const Path& file);

std::string readFile(const Path& file, std::uintmax_t maxBytes);

/// See decodeText().
std::string readTextFile(const Path& file, std::uintmax_t maxBytes);

/// The lines of a text, whichever line endings it has.
std::vector<std::string> splitLines(std::string_view text);

/// Without blanks and line breaks at either end.
std::string trimmed(std::string_view text);

/// Of a new file, before the umask takes its share.
using Permissions = std::filesystem::perms;
inline constexpr auto forAnyone = static_cast<Permissions>(0666);
inline constexpr auto forOwnerOnly = static_cast<Permissions>(0600);

/// For a new file that tells of `original`: whoever may not read that may not read this.
Permissions permissionsBeside(const Path& original);

/// Throws FileError if `file` is a folder or is write-protected.
void requireUnprotected(const Path& file);

/// Throws FileError with the cause unless `file` could be written now, so that no work is done in vain.
void requireWritable(const Path& file);

/// The path with text before and after its name. A name that would then be too long is shortened.
Path withAffixes(const Path& file, const std::string& prefix, const std::string& suffix);

/// Leaves either the old file or the whole new one, whatever interrupts it. The file keeps its permissions and its
/// owner, and a symbolic link is written through. Creates missing folders.
void writeFileAtomically(const Path& file, std::string_view contents, Permissions ifNew = forAnyone);

/// On disk when it returns. Creates the file and missing folders. A failure may leave a part of `contents`.
void appendToFile(const Path& file, std::string_view contents, Permissions ifNew = forAnyone);

/// Refuses a file of `found` format when this program knows only up to `supported`.
void requireKnownFormat(const Path& file, int found, int supported);

} // namespace cnm::inline base
