#pragma once

#include "base/pixels.h"

#include <QImage>

namespace cnm::inline photo {

/// Opaque RGB888 of at most `side` pixels a side. It makes no other copy of a large picture.
QImage shrunkOnWhite(const QImage& image, int side);

/// `rgb` is RGB888.
SquarePixels squashed(const QImage& rgb, int side);

} // namespace cnm::inline photo
