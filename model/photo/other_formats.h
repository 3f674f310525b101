#pragma once

#include "base/error.h"

#include <QByteArray>

namespace cnm::inline photo {

/// For a file that no decoder took: names its format if it is a picture all the same, and is otherwise empty. It goes
/// by the first bytes, if there are any, and then by the suffix.
std::string whyPictureIsNotRead(const Path& file, const QByteArray& bytes = {});

} // namespace cnm::inline photo
