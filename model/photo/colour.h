#pragma once

#include <QImage>

namespace cnm::inline photo {

/// `rgb` is RGB888, and is converted from its embedded profile. A profile that does not suit it is passed over.
void convertToSrgb(QImage& rgb, const QByteArray& profile);

/// `inks` has four bytes for each pixel, in the order CMYK. The result is RGB888. Without a usable profile, the inks
/// are taken for ideal ones.
QImage srgbOfInks(const QImage& inks, bool isInverted, const QByteArray& profile);

enum class HdrTransfer : uint8_t { Pq, Hlg };

/// A profile that tone-maps: it squeezes the brightest tones, and leaves the others. Its primaries are those of Display
/// P3 or of BT.2020.
QByteArray profileOfHdr(HdrTransfer transfer, bool isP3);

} // namespace cnm::inline photo
