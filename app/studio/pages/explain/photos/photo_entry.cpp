#include "studio/pages/explain/photos/photo_entry.h"

#include "base/json/json.h"
#include "export/saved_trace.h"
#include "trace/trace_json.h"

#include "widgets/painters/theme.h"

namespace cnm::inline studio_pages {

std::string PhotoEntry::identity() const
{
    if (isExample()) {
        return "example " + file.filename().string();
    }
    return file.empty() ? pastedName
                        : (cardCaption ? "card " : "") + std::filesystem::absolute(file).lexically_normal().string();
}

PhotoEntry entryOfFile(const Path& file)
{
    PhotoEntry entry{qText(file.filename()), file};
    if (isTraceName(file)) {
        const auto [trace, photo, hasPhoto] = readSavedTrace(file);
        entry.savedTrace = std::make_shared<const Trace>(trace);
        entry.pasted = photo;
        entry.credit =
            tr("a saved trace of %1").arg(qText(trace.model.name)) + (hasPhoto ? "" : tr(", without its photo"));
    }
    return entry;
}

std::vector<PhotoEntry> readExamples(const Path& folder)
{
    const Path list = folder / "examples.json";
    return blamingFile(list, "list of examples", [&] {
        std::vector<PhotoEntry> entries;
        for (const Json& example : readJsonFile(list)) {
            const Path file = folder / example.at("file").get<std::string>();
            entries.push_back({.name = qText(example.at("title")),
                               .file = file,
                               .credit = qText(example.at("credit")),
                               .storedTrace = Path(file).replace_extension(".trace.json")});
        }
        return entries;
    });
}

} // namespace cnm::inline studio_pages
