#pragma once

#include <QImage>

namespace cnm::inline photo {

/// `rgb` is RGB888, and is converted from its embedded profile. A profile that does not suit it is passed over.
void convertToSrgb(QImage& rgb, const QByteArray& profile);

/// `inks` has four bytes for each pixel, in the order CMYK. The result is RGB888. Without a usable profile, the inks
/// are taken for ideal ones.
QImage srgbOfInks(const QImage& inks, bool isInverted, const QByteArray& profile);

} // namespace cnm::inline photo
