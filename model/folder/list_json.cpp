#include "folder/list_json.h"

#include "base/files.h"
#include "base/json/lines.h"
#include "base/limits.h"
#include "base/table.h"
#include "text/photo_names.h"

#include <map>

namespace cnm::inline folder {
namespace {

constexpr std::array csvColumns{"image", "caption", "author", "confidence", "doubt", "made_by", "check"};

bool isOurRow(const Json& row)
{
    return std::ranges::all_of(std::array{"image", "caption", "author"},
                               [&](const char* key) { return row.contains(key) && row[key].is_string(); });
}

/// The others are a person's own, and go back exactly as they were.
bool isOurColumn(const std::string& key)
{
    return std::ranges::count(csvColumns, key) > 0;
}

std::optional<ListFile> readCsv(const Path& file)
{
    const auto lines =
        readTable(file, [](const TableRow& row) { return std::ranges::count(row.cells, "author", columnKey) > 0; });
    if (lines.empty() || lines.front().line > 1) { // A title above the header would be lost.
        return std::nullopt;
    }
    ListFile list;
    const std::vector<std::string>& headers = lines.front().cells;
    for (const std::string& header : headers) {
        list.rest[columnKey(header)] = header;
    }
    for (auto line = lines.begin() + 1; line != lines.end(); ++line) {
        if (line->cells.size() > headers.size()) {
            return std::nullopt;
        }
        Json& row = list.rows.emplace_back();
        for (size_t column = 0; column < headers.size(); ++column) {
            const std::string key = columnKey(headers[column]);
            row[key] = isOurColumn(key) ? withoutFormulaGuard(line->cell(column)) : line->cell(column);
        }
    }
    return list.rest.size() == headers.size() && isOurRow(list.rest) ? std::optional(list) : std::nullopt;
}

std::string csvOf(const ListFile& list)
{
    Json headers = list.rest;
    for (const char* key : csvColumns) {
        headers.emplace(key, key);
    }
    for (const char* key : {"made_from", "review"}) {
        if (std::ranges::any_of(list.rows, [&](const Json& row) { return row.contains(key); })) {
            headers.emplace(key, key);
        }
    }
    std::string text;
    const auto addLine = [&](const Json& row) {
        for (const auto& [key, header] : headers.items()) {
            const Json value = row.contains(key) && !row[key].is_null() ? row[key] : Json("");
            const std::string cell = value.is_number() ? decimal(value, 3) : value.get<std::string>();
            text += (isOurColumn(key) ? csvCell(cell) : csvQuoted(cell)) + ",";
        }
        text.back() = '\n';
    };
    addLine(headers);
    std::ranges::for_each(list.rows, addLine);
    return forSpreadsheet(text);
}

ListFile readJsonLines(const Path& file)
{
    ListFile list;
    forEachJsonLine(file, limits::jsonBytes, [&](const Json& row, size_t /*line*/) { list.rows.push_back(row); });
    return list;
}

ListFile readCoco(const Path& file)
{
    ListFile list{{}, readJsonFile(file)};
    std::map<Json, Json> names;
    for (const Json& image : list.rest.at("images")) {
        names[image.at("id")] = image.at("file_name");
    }
    for (Json row : list.rest.at("annotations")) {
        row["image"] = names[row.at("image_id")];
        list.rows.push_back(std::move(row));
    }
    return list;
}

/// Images and annotations keep the ids that they have.
Json cocoOf(const ListFile& list)
{
    Json coco = list.rest;
    int64_t lastId = 0;
    std::map<std::string, Json> known;
    for (const char* key : {"images", "annotations"}) {
        for (const Json& record : std::exchange(coco[key], Json::array())) {
            const Json id = record.value("id", Json());
            lastId = std::max(lastId, id.is_number_integer() ? id.get<int64_t>() : 0);
            if (record.contains("file_name")) {
                known.emplace(record["file_name"], record);
            }
        }
    }
    std::map<std::string, Json> ids;
    for (Json row : list.rows) {
        const std::string name = row["image"];
        const Json id = row.contains("id") ? row["id"] : Json(++lastId);
        if (!ids.contains(name)) {
            coco["images"].push_back(known.contains(name) ? known[name] : Json{{"id", id}, {"file_name", name}});
            ids[name] = coco["images"].back()["id"];
        }
        row.erase("image");
        Json annotation{{"id", id}, {"image_id", ids[name]}};
        annotation.update(row);
        coco["annotations"].push_back(std::move(annotation));
    }
    return coco;
}

} // namespace

bool isCaptionListName(const Path& file)
{
    const std::string suffix = suffixOf(file);
    return suffix == ".csv" || suffix == ".jsonl" || suffix == ".json";
}

std::optional<ListFile> ListFile::read(const Path& file)
{
    if (!holdsSomething(file)) {
        return ListFile();
    }
    requireReadableFile(file);
    try {
        const auto readJson = suffixOf(file) == ".jsonl" ? readJsonLines : readCoco;
        const auto list = suffixOf(file) == ".csv" ? readCsv(file) : readJson(file);
        const bool isOurs = list && !list->rows.empty() && std::ranges::all_of(list->rows, isOurRow);
        return isOurs ? list : std::nullopt;
    } catch (const FileError&) {
        return std::nullopt;
    } catch (const Json::exception&) {
        return std::nullopt;
    }
}

void ListFile::write(const Path& file) const
{
    if (!isCaptionListName(file)) {
        throw FileError(file, "the name must end in .csv, .jsonl or .json");
    }
    std::string text;
    if (const std::string suffix = suffixOf(file); suffix == ".jsonl") {
        std::ranges::for_each(rows, [&](const Json& row) { text += toText(row) + "\n"; });
    } else {
        text = suffix == ".csv" ? csvOf(*this) : toText(cocoOf(*this)) + "\n";
    }
    writeFileAtomically(file, text);
}

} // namespace cnm::inline folder
