#pragma once

#include <QImage>

#include <functional>

/// HEIC and AVIF, which no plugin of Qt 6 reads.
namespace cnm::inline photo {

bool isHeif(QByteArrayView file);

/// The primary picture, upright and with its colour space. `checkSize` may throw before any pixel is decoded.
/// Throws Error.
QImage decodeHeif(QByteArrayView file, const std::function<void(QSize)>& checkSize);

} // namespace cnm::inline photo
