#include "train/coco.h"

#include "base/hash.h"
#include "base/json_records.h"

#include <charconv>
#include <map>
#include <unordered_map>

namespace cnm {
namespace {

constexpr uint64_t devOneIn = 20;
constexpr size_t devCorpusSize = 5000;
constexpr size_t fullCaptionCount = 5;

struct Entry {
    CaptionedImage image;
    float width = 0;
    float height = 0;
};
using Entries = std::unordered_map<int64_t, Entry>;

Path captionsFile(const Path& folder, const std::string& setName)
{
    return folder / "annotations" / ("captions_" + setName + ".json");
}

/// Such as "train" or "train2017".
std::string findSetName(const Path& folder, const std::string& split)
{
    for (const char* year : {"", "2017", "2014"}) {
        if (std::filesystem::exists(captionsFile(folder, split + year))) {
            return split + year;
        }
    }
    throw FileError(captionsFile(folder, split), "there is no such file, so this is not a COCO-format folder");
}

/// Some tools write ids as strings.
int64_t idOf(const Json& value)
{
    if (value.is_string()) {
        const auto& text = value.get_ref<const std::string&>();
        int64_t id = 0;
        const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), id);
        if (error == std::errc() && end == text.data() + text.size()) {
            return id;
        }
    }
    return value.get<int64_t>();
}

Path findPhoto(const Path& folder, const std::string& setName, const std::string& fileName)
{
    for (const Path& photos : {folder / "images", folder / setName, folder / "images" / setName}) {
        if (std::error_code ignored; std::filesystem::is_regular_file(photos / fileName, ignored)) {
            return photos / fileName;
        }
    }
    return {};
}

Entries readCaptions(const Path& folder, const std::string& setName)
{
    const Path file = captionsFile(folder, setName);
    const Json json = readJsonFile(file);
    Entries entries;
    forEachRecord(file, json, "images", [&](const Json& record) {
        const int64_t id = idOf(record.at("id"));
        if (!entries.emplace(id, Entry{{id, findPhoto(folder, setName, record.at("file_name"))}}).second) {
            throw Error("image id " + std::to_string(id) + " is repeated");
        }
    });
    forEachRecord(file, json, "annotations", [&](const Json& record) {
        const int64_t id = idOf(record.at("image_id"));
        const auto entry = entries.find(id);
        if (entry == entries.end()) {
            throw Error("there is no image with id " + std::to_string(id));
        }
        entry->second.image.captions.push_back(record.at("caption"));
    });
    return entries;
}

void readBoxes(const Path& file, Entries& entries)
{
    const Json json = readJsonFile(file);
    std::map<int64_t, std::string> categories;
    forEachRecord(file, json, "categories",
                  [&](const Json& record) { categories[idOf(record.at("id"))] = record.at("name"); });
    forEachRecord(file, json, "images", [&](const Json& record) {
        if (const auto entry = entries.find(idOf(record.at("id"))); entry != entries.end()) {
            entry->second.width = record.at("width");
            entry->second.height = record.at("height");
        }
    });
    forEachRecord(file, json, "annotations", [&](const Json& record) {
        const auto found = entries.find(idOf(record.at("image_id")));
        const Json isCrowd = record.value("iscrowd", Json());
        if (found == entries.end() || isCrowd == 1 || isCrowd == true) {
            return;
        }
        Entry& entry = found->second;
        const auto category = categories.find(idOf(record.at("category_id")));
        if (category == categories.end()) {
            throw Error("its category is not in the list of categories");
        }
        if (entry.width <= 0 || entry.height <= 0) {
            throw Error("its image has no size");
        }
        const Json& box = record.at("bbox");
        entry.image.objects.push_back(
            {Box{box.at(0), box.at(1), box.at(2), box.at(3)}.scaled(1 / entry.width, 1 / entry.height),
             category->second});
    });
}

} // namespace

std::string splitName(Split split)
{
    constexpr std::array names{"train", "dev", "val"};
    return names.at(static_cast<size_t>(split));
}

DataSet readCoco(const Path& folder, Split split, Boxes boxes)
{
    const std::string setName = findSetName(folder, split == Split::Val ? "val" : "train");
    Entries entries = readCaptions(folder, setName);
    const Path boxFile = folder / "annotations" / ("instances_" + setName + ".json");
    DataSet data{.hasBoxes = boxes == Boxes::Read && std::filesystem::exists(boxFile)};
    if (data.hasBoxes) {
        readBoxes(boxFile, entries);
    }
    for (auto& [id, entry] : entries) {
        if (!entry.image.captions.empty()) {
            data.images.push_back(std::move(entry.image));
        }
    }
    if (data.images.empty()) {
        throw FileError(captionsFile(folder, setName), "it holds no captions");
    }
    const auto captionCount = [](const CaptionedImage& image) {
        return std::min(image.captions.size(), fullCaptionCount);
    };
    std::ranges::sort(data.images, std::greater(),
                      [&](const CaptionedImage& image) { return std::pair(captionCount(image), scatter(image.id)); });

    const size_t fullSet = captionCount(data.images.front());
    for (const CaptionedImage& image : data.images) {
        if (split == Split::Val || data.corpus.size() < devCorpusSize) {
            data.corpus.push_back(image.captions);
        }
    }
    if (split != Split::Val) {
        std::erase_if(data.images, [&](const CaptionedImage& image) {
            const bool isDev =
                !image.photo.empty() && captionCount(image) == fullSet && scatter(image.id) % devOneIn == 0;
            return isDev != (split == Split::Dev);
        });
    }
    return data;
}

} // namespace cnm
