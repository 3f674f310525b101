#include "studio/explain/photo_entry.h"

#include "base/json.h"

namespace cnm {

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
