#pragma once

#include "base/error.h"
#include "base/pixels.h"

#include <QImage>

namespace cnm::inline photo {

/// An upright, opaque sRGB picture.
struct Photo {
    QImage image;        ///< At most maxWorkingSide on its longer side.
    QSize originalSize;  ///< Upright; boxes in a trace are in these pixels.
    std::string warning; ///< Set when only part of the file could be decoded.
};

inline constexpr int maxWorkingSide = 2560;

/// The file is sound, perhaps, but it is no picture.
class NotAPhoto : public FileError {
public:
    using FileError::FileError;
};

/// Decodes by content, whatever the suffix, and applies the EXIF orientation. A large JPEG is decoded at a half, a
/// quarter or an eighth of its size, as long as more than half of `side` is left. Throws FileError.
Photo readPhoto(const Path& file, int side = maxWorkingSide);

/// The same for bytes that came from `file`.
Photo decodePhoto(const QByteArray& bytes, const Path& file, int side = maxWorkingSide);

/// For a picture that is already decoded, such as a pasted one.
Photo photoFromImage(const QImage& image);

/// The photo squashed to a square for the networks.
PixelSource pixelSource(const Photo& photo);

} // namespace cnm::inline photo
