#pragma once

#include "base/error.h"

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace cnm {

/// Throws FileError unless `file` is a regular file that can be read.
void requireReadableFile(const Path& file);

std::string readFile(const Path& file, std::uintmax_t maxBytes);

/// The file as UTF-8 without a byte order mark. Accepts UTF-8, UTF-16 and Windows-1252.
std::string readTextFile(const Path& file, std::uintmax_t maxBytes);

/// The lines of a text, whichever line endings it has.
std::vector<std::string> splitLines(std::string_view text);

/// Without blanks and line breaks at either end.
std::string trimmed(std::string_view text);

/// Leaves either the old file or the whole new one, whatever interrupts it. Creates missing folders.
void writeFileAtomically(const Path& file, std::string_view contents);

/// On disk when it returns. Creates the file and missing folders. A failure may leave a part of `contents`.
void appendToFile(const Path& file, std::string_view contents);

/// Refuses a file of `found` format when this program knows only up to `supported`.
void requireKnownFormat(const Path& file, int found, int supported);

} // namespace cnm
