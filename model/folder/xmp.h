#pragma once

#include "base/error.h"

/// The description (dc:description) of an XMP sidecar. Both throw FileError for a file that is not XMP.
namespace cnm {

std::string readXmpDescription(const Path& file);

/// Keeps whatever else the file holds, such as ratings, edits and other languages.
void writeXmpDescription(const Path& file, const std::string& description);

} // namespace cnm
