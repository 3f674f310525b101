#pragma once

#include "base/error.h"
#include "data/authorship.h"

/// Captions in EXIF, IPTC and XMP. What a camera writes in place of one, such as "SONY DSC", is none.
namespace cnm::inline data {

/// Empty also if the photo cannot be read.
AuthoredCaption readEmbeddedCaption(const Path& photo);

/// From 1 to 8, for the bytes of a whole file. It is 1 if they do not say. A build without Exiv2 lacks this.
int exifOrientation(std::string_view photo);

/// Of the photo that a sidecar says it is for, such as ".HEIC". Empty if it does not say, or cannot be read.
std::string suffixNamedByXmp(const Path& file);

/// Both throw FileError for a file that is not XMP.
FoundCaption readXmpCaption(const Path& file, const Path& photo);

/// Sets the description and IPTC's alt text in the default language, and keeps all else. A new file starts from the
/// photo's metadata, since photo managers read the sidecar in its place.
void writeXmpCaption(const Path& file, const Path& photo, const AuthoredCaption& caption);

} // namespace cnm::inline data
