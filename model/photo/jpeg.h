#pragma once

#include <QColorSpace>
#include <QImage>

#include <functional>

namespace cnm::inline photo {

struct DecodedJpeg {
    QImage image;            ///< Not yet upright.
    QColorSpace colourSpace; ///< Apart, since from Qt 6.8 an RGB picture refuses a grey one.
    QSize size;              ///< Before it was reduced.
    bool lacksPart = false;
};

bool isJpeg(QByteArrayView file);

/// Qt's reader refuses a whole picture that is followed by something else than its end marker, hides a picture's inks,
/// and does not tell when a part is missing. `reductionOf` gives 1, 2, 4 or 8, or throws before any pixel is decoded.
/// Throws Error.
DecodedJpeg decodeJpeg(QByteArrayView file, const std::function<int(QSize)>& reductionOf);

} // namespace cnm::inline photo
