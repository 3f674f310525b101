#include "export/saved_trace.h"

#include "base/local_memory.h"
#include "export/figure_files.h"
#include "photo/photo.h"
#include "trace/trace_json.h"
#include "video/frames.h"
#include "video/sources.h"

namespace cnm::inline exports {

SavedTrace readSavedTrace(const Path& file)
{
    SavedTrace saved{readTrace(file), {}, true};
    Trace& trace = saved.trace;
    const Path beside = file.parent_path() / pathOfPrivateName(trace.place.empty() ? trace.image : trace.place);
    if (trace.words.empty()) {
        throw FileError(file, "this trace has no words");
    }
    if (std::error_code ignored; !trace.photo.empty()) {
        saved.photo = decodePhoto(QByteArray::fromBase64(QByteArray::fromStdString(trace.photo)), file).image;
        trace.photo.clear();
    } else if (std::filesystem::is_regular_file(beside, ignored)) {
        const Photo photo = trace.time && hasVideoSuffix(beside) ? photoFromImage(frameOfVideo(beside, *trace.time))
                                                                 : readPhoto(beside);
        saved.photo = photo.image;
        trace.placeIn(trace.image, photo.originalSize.width(), photo.originalSize.height());
    } else {
        saved.photo = QImage(QSize(trace.width, trace.height).scaled(640, 640, Qt::KeepAspectRatio).expandedTo({1, 1}),
                             QImage::Format_RGB32);
        saved.photo.fill(Qt::gray);
        saved.hasPhoto = false;
    }
    return saved;
}

Trace withoutFolders(Trace trace)
{
    trace.image = Path(trace.image).filename();
    trace.place.clear();
    return trace;
}

QByteArray jpegBytes(const QImage& photo, int side, int quality)
{
    const QSize size = photo.size().scaled(side, side, Qt::KeepAspectRatio).boundedTo(photo.size()).expandedTo({1, 1});
    const QImage scaled = photo.scaled(size, Qt::IgnoreAspectRatio, Qt::SmoothTransformation);
    // A QImage carries the file's comments along, and a view of its bytes does not.
    const QImage bare(scaled.constBits(), scaled.width(), scaled.height(), scaled.bytesPerLine(), scaled.format());
    return encoded(bare, "jpg", quality);
}

std::string jpegBase64(const QImage& photo, int side, int quality)
{
    return jpegBytes(photo, side, quality).toBase64().toStdString();
}

} // namespace cnm::inline exports
