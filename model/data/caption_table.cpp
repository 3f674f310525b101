#include "data/caption_table.h"

#include "base/plural.h"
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
    const auto persons = static_cast<size_t>(std::ranges::count_if(table.rows, &CaptionRow::isPersons));
    if (use == CaptionUse::Results && persons > 0) {
        // Among a model's they would flatter it, since they may be the references themselves.
        const bool isMixed = persons < table.rows.size();
        std::erase_if(table.rows, [&](const CaptionRow& row) { return isMixed && row.isPersons; });
        table.notes.push_back(path.string() + ": people wrote " + counted(persons, "caption") + " of it" +
                              (isMixed ? ", and those are left out." : ", which is all."));
    }
    return table;
}

} // namespace cnm::inline data
