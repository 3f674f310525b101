#pragma once

#include <QImage>

#include <functional>

namespace cnm::inline photo {

bool isTiff(QByteArrayView file);

/// Also within Qt.
void silenceTiffLibrary();

/// What Qt's reader would get wrong. It throws Error for a camera's RAW file, of which Qt would show the preview, and
/// decodes inks through their profile, and grey floating-point numbers. Null for any other picture. `checkSize` may
/// throw before any pixel is decoded.
QImage decodeUnusualTiff(QByteArrayView file, const std::function<void(QSize)>& checkSize);

/// Why libtiff cannot read this kind of picture, or nothing.
std::string whyTiffIsNotRead(QByteArrayView file);

} // namespace cnm::inline photo
