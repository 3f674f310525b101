#include "photo/other_formats.h"

#include "data/photo_files.h"

#include <QMimeDatabase>

namespace cnm::inline photo {

std::string whyPictureIsNotRead(const Path& file, const QByteArray& bytes)
{
    const QMimeDatabase types;
    QMimeType type = types.mimeTypeForData(bytes);
    if (!type.name().startsWith("image/") && !hasPhotoSuffix(file)) {
        type = types.mimeTypeForFile(QString::fromStdString(file.filename()), QMimeDatabase::MatchExtension);
    }
    return type.name().startsWith("image/")
               ? "its format (" + type.comment().toStdString() + ") is not read, so export it as a JPEG first"
               : "";
}

} // namespace cnm::inline photo
