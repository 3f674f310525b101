#include "data/formats/formats.h"

#include "base/files.h"
#include "base/json/lines.h"
#include "base/json/records.h"
#include "base/table.h"
#include "data/authorship.h"
#include "text/foreign_text.h"

#include <ranges>
#include <unordered_map>

namespace cnm::inline data {
namespace {

std::string idText(const Json& id)
{
    if (id.is_number_integer()) {
        return toText(id);
    }
    if (id.is_number() && std::abs(id.get<double>()) < 1e15 && id == id.get<int64_t>()) {
        return std::to_string(id.get<int64_t>());
    }
    return id.is_string() ? plainId(id) : throw Error("an image id must be a whole number or text");
}

/// By columnKey().
using RecordFields = std::map<std::string, const Json*>;

const Json* firstField(const RecordFields& fields, std::initializer_list<const char*> keys)
{
    const auto* key = std::ranges::find_if(keys, [&](const char* one) { return fields.contains(one); });
    return key == keys.end() ? nullptr : fields.at(*key);
}

std::vector<std::string> fieldNamesOf(const Json& record)
{
    const auto names = std::views::keys(record.get_ref<const Json::object_t&>());
    return {names.begin(), names.end()};
}

/// Karpathy's tokens are not the scorer's, so the raw text is read.
std::vector<std::string> captionsIn(const Json& value)
{
    if (!value.is_array()) {
        return captionsInCell(value.is_null() ? "" : (value.is_object() ? value.at("raw") : value).get<std::string>());
    }
    std::vector<std::string> captions;
    for (const Json& one : value) {
        std::ranges::move(captionsIn(one), std::back_inserter(captions));
    }
    return captions;
}

CaptionTable readCocoShaped(const Path& file, const Json& json)
{
    CaptionTable table{.hasAlternatives = true};
    std::unordered_map<std::string, std::string> nameById;
    const auto readImage = [&](const Json& record) {
        if (record.contains("sentences")) {
            table.rows.push_back(rowOfRecord(record));
        } else if (record.contains("file_name")) {
            const std::string name = plainPhotoName(record["file_name"]);
            if (const auto known = nameById.emplace(idText(record.at("id")), name).first; known->second != name) {
                throw Error("image id " + known->first + " is that of " + known->second + " too");
            }
        }
    };
    if (json.contains("images")) {
        forEachRecord(file, json, "images", readImage);
    }
    if (table.rows.empty()) {
        forEachRecord(file, json, "annotations", [&](const Json& record) {
            CaptionRow& row = table.rows.emplace_back(rowOfRecord(record));
            row.photo = nameById.contains(row.id) ? nameById[row.id] : row.photo;
        });
    }
    return table;
}

} // namespace

CaptionRow rowOfRecord(const Json& record, const std::string& knownId)
{
    CaptionRow row{.id = knownId};
    RecordFields fields;
    for (const auto& [name, value] : record.get_ref<const Json::object_t&>()) {
        fields.emplace(columnKey(name), &value);
        // Karpathy's filepath is only the folder.
        if (value.is_string() && isPhotoKey(columnKey(name)) && (row.photo.empty() || name == "filename")) {
            row.photo = plainPhotoName(value);
        }
    }
    if (const Json* id = firstField(fields, {"image_id", "cocoid", "imgid", "img_id"})) {
        row.id = idText(*id);
    }
    const Json* caption =
        firstField(fields, {"caption", "captions", "text", "sentences", "sentence", "description", "comment"});
    if (caption == nullptr && promptIsCaption(fieldNamesOf(record))) {
        caption = firstField(fields, {"prompt"});
    }
    if (row.name().empty() || (caption == nullptr && !fields.contains("error"))) { // As from a photo that failed.
        throw Error(std::string(row.name().empty() ? R"(it has no "image_id" or "file_name")"
                                                   : R"(it has no "caption" or "text")") +
                    (record.empty() ? "" : ", only " + quotedNames(fieldNamesOf(record))));
    }
    const auto textOf = [&](const char* key) {
        return fields.contains(key) && fields[key]->is_string() ? fields[key]->get<std::string>() : "";
    };
    row.captions = captionsIn(caption != nullptr ? *caption : Json());
    row.split = textOf("split");
    row.check = textOf("check");
    row.review = textOf("review");
    const bool isTrace = fields.contains("words") && fields.contains("model");
    row.isModels = isTrace || isModelsCaption(textOf("caption"), textOf("author"), row.check);
    row.isPersons = textOf("author") == "person";
    return row;
}

CaptionTable readJsonCaptions(const Path& file)
{
    const Json json = readJsonFile(file);
    CaptionTable table;
    if (!json.is_object()) {
        forEachRecord(file, json, "", [&](const Json& record) {
            table.rows.push_back(rowOfRecord(record));
            table.rows.back().placeInList = table.rows.size() - 1;
        });
        return table;
    }
    if (json.contains("annotations") || json.contains("images")) {
        return readCocoShaped(file, json);
    }
    for (const auto& [id, value] : json.get_ref<const Json::object_t&>()) {
        try {
            table.rows.push_back(value.is_object() ? rowOfRecord(value, plainId(id)) : CaptionRow{.id = plainId(id)});
            for (const Json& caption : value.is_object() ? Json::array() : value) { // A lone one iterates as itself.
                std::ranges::move(captionsIn(caption), std::back_inserter(table.rows.back().captions));
            }
        } catch (const Json::exception& error) {
            throw FileError(file, "\"" + id + "\" is not valid (" + describe(error) + ")");
        } catch (const Error& error) {
            throw FileError(file, "\"" + id + "\" is not valid (" + error.what() + ")");
        }
    }
    return table;
}

CaptionTable readJsonLinesCaptions(const Path& file)
{
    CaptionTable table;
    forEachJsonLine(file, limits::jsonBytes, [&](const Json& record, size_t line) {
        table.rows.push_back(rowOfRecord(record));
        table.rows.back().line = line;
    });
    return table;
}

} // namespace cnm::inline data
