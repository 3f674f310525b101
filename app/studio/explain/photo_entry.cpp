#include "studio/explain/photo_entry.h"

#include "base/json.h"
#include "trace/trace_json.h"

#include <QObject>

namespace cnm {

PhotoEntry entryOfFile(const Path& file)
{
    PhotoEntry entry{QString::fromStdString(file.filename()), file};
    if (!entry.name.endsWith(".json", Qt::CaseInsensitive)) {
        return entry;
    }
    entry.savedTrace = std::make_shared<const Trace>(readTrace(file));
    const Trace& trace = *entry.savedTrace;
    entry.credit = QObject::tr("a saved trace of %1").arg(QString::fromStdString(trace.model.name));
    entry.file = file.parent_path() / trace.image;
    if (std::error_code ignored; !std::filesystem::is_regular_file(entry.file, ignored)) {
        entry.file.clear();
        entry.credit += QObject::tr(", without its photo");
        entry.pasted = QImage(QSize(trace.width, trace.height).scaled(640, 640, Qt::KeepAspectRatio).expandedTo({1, 1}),
                              QImage::Format_RGB32);
        entry.pasted.fill(Qt::gray);
    }
    return entry;
}

std::vector<PhotoEntry> readExamples(const Path& folder)
{
    const Path list = folder / "examples.json";
    return interpreting(list, "list of examples", [&] {
        std::vector<PhotoEntry> entries;
        for (const Json& example : readJsonFile(list)) {
            const Path file = folder / example.at("file").get<std::string>();
            entries.push_back({.name = QString::fromStdString(example.at("title")),
                               .file = file,
                               .credit = QString::fromStdString(example.at("credit")),
                               .storedTrace = Path(file).replace_extension(".trace.json")});
        }
        return entries;
    });
}

} // namespace cnm
