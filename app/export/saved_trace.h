#pragma once

#include "base/error.h"
#include "trace/trace.h"

#include <QImage>

namespace cnm::inline exports {

struct SavedTrace {
    Trace trace;
    QImage photo; ///< The one inside the trace, or else the file that it names, or else plain grey.
    bool hasPhoto = false;
};

/// Needs no model. Throws FileError.
SavedTrace readSavedTrace(const Path& file);

/// For a file that is passed on, since the folders of its photo may hold the user's name.
Trace withoutFolders(Trace trace);

/// At most `side` pixels on a side, and without the original's metadata.
QByteArray jpegBytes(const QImage& photo, int side, int quality);
std::string jpegBase64(const QImage& photo, int side = 1600, int quality = 88);

} // namespace cnm::inline exports
