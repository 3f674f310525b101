#pragma once

#include "base/error.h"

namespace cnm::inline base {

/// Bytes from `file` as UTF-8 without a byte order mark. They may be UTF-16 with such a mark. Otherwise each byte that
/// is not part of UTF-8 is read as Windows-1252, so a stray one harms no other letter. Throws FileError.
std::string decodeText(std::string bytes, const Path& file);

} // namespace cnm::inline base
