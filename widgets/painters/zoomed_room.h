#pragma once

#include <QTransform>

namespace cnm::inline widgets_painters {

struct ZoomedRoom {
    QTransform placement;
    QSizeF size; ///< In the picture's own units: at least its usual size.
};

/// For a picture that fills any room, and whose letters grow as far as its usual size still fits.
inline ZoomedRoom zoomedInto(const QRectF& room, QSizeF usual)
{
    const double zoom = std::max(0.01, std::min(room.width() / usual.width(), room.height() / usual.height()));
    return {QTransform::fromTranslate(room.left(), room.top()).scale(zoom, zoom), room.size() / zoom};
}

} // namespace cnm::inline widgets_painters
