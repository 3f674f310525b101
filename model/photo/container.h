#pragma once

#include <QByteArrayView>

namespace cnm::inline photo {

/// Qt decodes a JPEG that lacks its end without complaint, and fills the rest with grey. It takes any file's bytes.
bool isCutShortJpeg(QByteArrayView file);

} // namespace cnm::inline photo
