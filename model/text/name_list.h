#pragma once

#include "base/error.h"
#include "base/limits.h"
#include "text/tokeniser.h"

namespace cnm::inline text {

inline constexpr size_t maxOwnNames = limits::ownNames;
inline constexpr size_t maxWordsInName = limits::wordsInName;

/// One name a line, as people type them: with their capitals, and without a list's bullets, numbers, quotes and closing
/// commas. Blank lines, lines that start with # and repeated names are passed over. Errors blame `file`.
Words parseNameList(std::string_view text, const Path& file, size_t most = maxOwnNames);

/// A file without any name is an error.
Words readNameList(const Path& file, size_t most = maxOwnNames);

} // namespace cnm::inline text
