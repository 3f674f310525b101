#include "data/caption_table.h"

#include "data/formats/formats.h"
#include "text/photo_names.h"

namespace cnm::inline data {

void CaptionRow::requireOnlyResult(bool isRepeated) const
{
    if (isRepeated) {
        throw Error("image id " + name() + " is repeated");
    }
    if (captions.size() > 1) {
        throw Error("its caption is a list of several, and a result must be one");
    }
}

std::string describeEmptyCaptions(size_t count)
{
    return count == 1 ? "One caption is empty, and is left out."
                      : std::to_string(count) + " captions are empty, and are left out.";
}

CaptionTable readCaptionTable(const Path& path, CaptionUse use)
{
    if (std::error_code ignored; std::filesystem::is_directory(path, ignored)) {
        return readCaptionFolder(path, use);
    }
    const std::string suffix = suffixOf(path);
    CaptionTable table;
    if (suffix == ".json" || suffix == ".jsonl" || suffix == ".ndjson") {
        table = suffix == ".json" ? readJsonCaptions(path) : readJsonLinesCaptions(path);
    } else {
        auto tokens = suffix == ".csv" ? std::nullopt : readFlickrTokens(path);
        table = tokens ? std::move(*tokens) : readDelimitedCaptions(path);
    }
    table.folder = path.parent_path();
    for (const auto file = std::make_shared<const Path>(path); CaptionRow& row : table.rows) {
        row.file = file;
    }
    return table;
}

} // namespace cnm::inline data
