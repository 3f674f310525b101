#include "folder/caption_list.h"

#include "base/files.h"
#include "base/json.h"
#include "base/table.h"
#include "text/tokeniser.h"

namespace cnm {

void requireCaptionListName(const Path& file)
{
    if (const std::string suffix = lowerCase(file.extension().string());
        suffix != ".csv" && suffix != ".jsonl" && suffix != ".json") {
        throw FileError(file, "the name must end in .csv, .jsonl or .json");
    }
}

void writeCaptionList(const Path& file, const Path& folder, const std::vector<PhotoRecord>& records)
{
    requireCaptionListName(file);
    const std::string suffix = lowerCase(file.extension().string());
    const auto whole = [](const Path& path) { return std::filesystem::absolute(path).lexically_normal(); };
    const Path home = whole(file).parent_path();
    std::string text = suffix == ".csv" ? "image,caption,author,confidence\n" : "";
    Json coco{{"images", Json::array()}, {"annotations", Json::array()}};
    for (const PhotoRecord& record : records) {
        if (record.caption().empty()) {
            continue;
        }
        const std::string name = whole(folder / record.name).lexically_relative(home);
        const char* author = record.corrected ? "person" : "model";
        if (suffix == ".csv") {
            text += csvCell(name) + "," + csvCell(record.caption()) + "," + author + "," +
                    (record.corrected ? "" : decimal(record.model.confidence, 3)) + "\n";
        } else if (suffix == ".jsonl") {
            text += toText({{"image", name},
                            {"caption", record.caption()},
                            {"author", author},
                            {"confidence", record.corrected ? Json() : Json(record.model.confidence)},
                            {"objects", record.model.objects}}) +
                    "\n";
        } else {
            const size_t id = coco["images"].size() + 1;
            coco["images"].push_back({{"id", id}, {"file_name", name}});
            coco["annotations"].push_back({{"id", id}, {"image_id", id}, {"caption", record.caption()}});
        }
    }
    writeFileAtomically(file, suffix == ".json" ? toText(coco) + "\n" : text);
}

} // namespace cnm
