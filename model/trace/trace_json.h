#pragma once

#include "base/error.h"
#include "base/json/json_fwd.h"
#include "trace/trace.h"

namespace cnm::inline trace {

/// One line of JSON, as docs/formats.md describes.
std::string traceToJson(const Trace& trace);
Json traceAsJson(const Trace& trace);

/// As a trace holds them.
Json editsToJson(const Edits& edits);
Edits editsFromJson(const Json& json, const Path& file);

/// The line that stands for a photo that failed.
std::string failureToJson(const std::string& image, const std::string& error);

/// Checks that every size agrees, so that views can index the result freely. Throws FileError.
Trace readTrace(const Path& file);

/// The same for text that came from `file`.
Trace parseTrace(std::string_view text, const Path& file);
Trace traceFromJson(const Json& json, const Path& file);

/// Whether a file is taken for a trace, and not for a photo.
bool isTraceName(const Path& file);

} // namespace cnm::inline trace
