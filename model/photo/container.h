#pragma once

#include <QByteArrayView>

/// What Qt's readers do not tell about a picture file. Each function takes the whole file, and tolerates any bytes.
namespace cnm {

/// The EXIF orientation, 1 to 8, of a PNG or a WebP. 1 if there is none, and for the formats that Qt turns itself.
int unappliedOrientation(QByteArrayView file);

/// Qt decodes a JPEG that lacks its end without complaint, and fills the rest with grey.
bool isCutShortJpeg(QByteArrayView file);

} // namespace cnm
