#pragma once

#include <QColorSpace>
#include <QImage>

#include <functional>

/// HEIC and AVIF, which no plugin of Qt 6 reads.
namespace cnm::inline photo {

struct DecodedHeif {
    QImage image; ///< Upright.
    QColorSpace colourSpace;
};

bool isHeif(QByteArrayView file);

/// The primary picture. `checkSize` may throw before any pixel is decoded. Throws Error.
DecodedHeif decodeHeif(QByteArrayView file, const std::function<void(QSize)>& checkSize);

} // namespace cnm::inline photo
