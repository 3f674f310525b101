#pragma once

#include "base/error.h"
#include "base/pixels.h"

#include <QImage>

namespace cnm {

/// An upright, opaque sRGB picture.
struct Photo {
    QImage image;        ///< At most maxWorkingSide on its longer side.
    QSize originalSize;  ///< Upright; boxes in a trace are in these pixels.
    std::string warning; ///< Set when only part of the file could be decoded.
};

inline constexpr int maxWorkingSide = 2560;
inline constexpr int maxMegapixels = 250;

/// Decodes by content, whatever the suffix, and applies the EXIF orientation. Throws FileError.
Photo readPhoto(const Path& file);

/// For a picture that is already decoded, such as a pasted one.
Photo photoFromImage(QImage image);

/// The photo squashed to a square for the networks.
PixelSource pixelSource(const Photo& photo);

} // namespace cnm
