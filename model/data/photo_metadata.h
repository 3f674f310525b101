#pragma once

#include "base/error.h"
#include "data/authorship.h"

/// Captions in EXIF, IPTC and XMP. What a camera writes in place of one, such as "SONY DSC", is none.
namespace cnm {

/// Empty also if the photo cannot be read.
AuthoredCaption readEmbeddedCaption(const Path& photo);

/// Both throw FileError for a file that is not XMP.
AuthoredCaption readXmpCaption(const Path& file);

/// Sets the description in the default language, and keeps all else. A new file starts from the photo's metadata, since
/// photo managers read the sidecar in its place.
void writeXmpCaption(const Path& file, const Path& photo, const AuthoredCaption& caption);

} // namespace cnm
