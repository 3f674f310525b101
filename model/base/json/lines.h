#pragma once

#include "base/json/json.h"

#include <functional>

/// Files of JSON lines that are only ever appended to, so that a kill or a full disk can harm no earlier line.
namespace cnm::inline base {

/// For anyone's file of JSON lines: calls `read` for each that is not blank. What it throws names the file and the
/// line.
void forEachJsonLine(const Path& file, std::uintmax_t maxBytes,
                     const std::function<void(const Json&, size_t line)>& read);

/// The break comes first, to end a line that was cut short.
inline std::string asAppendedLine(const Json& record)
{
    return "\n" + toText(record);
}

/// Calls `read` for each whole line that `isWanted` accepts. An absent file has none. Throws FileError.
void readAppendedLines(const Path& file, int supportedFormat, const std::function<void(const Json&)>& read,
                       const std::function<bool(std::string_view)>& isWanted = {});

} // namespace cnm::inline base
