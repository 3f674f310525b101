#include "data/coco.h"

#include "base/files.h"
#include "base/json/stream.h"
#include "data/formats/formats.h"
#include "text/foreign_text.h"
#include "text/photo_names.h"
#include "text/tokeniser.h"

#include <charconv>
#include <deque>
#include <unordered_map>

namespace cnm::inline data {
namespace {

/// Some tools write ids as strings.
int64_t idOf(const Json& value)
{
    if (value.is_string()) {
        const std::string text = trimmed(value.get_ref<const std::string&>());
        int64_t id = 0;
        const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), id);
        if (error == std::errc() && end == text.data() + text.size()) {
            return id;
        }
    }
    return value.get<int64_t>();
}

/// Looks for photos in the folder that the user named, or else in the usual places.
class PhotoFinder {
public:
    PhotoFinder(const Path& root, const std::string& setName, const Path& named)
        : m_folders{root / "images", root / setName, root / "images" / setName, root / "Images", root}
    {
        if (!named.empty()) {
            const Path folder = std::filesystem::absolute(named);
            m_folders = {folder, folder / setName};
        }
        std::erase_if(m_folders, [](const Path& folder) { return !std::filesystem::is_directory(folder / "."); });
    }

    Path operator()(const std::string& listed)
    {
        const std::string name = plainPhotoName(listed);
        for (const Path& folder : m_folders) {
            if (std::error_code ignored; std::filesystem::is_regular_file(photoInList(name, folder), ignored)) {
                m_hasFoundAny = true;
                return photoInList(name, folder);
            }
        }
        m_absent = m_absent.empty() ? name : m_absent;
        return {};
    }

    /// A sentence that says where it looked, if it has found no photo at all.
    [[nodiscard]] std::string describeFailure() const
    {
        std::string places;
        for (const Path& folder : m_folders) {
            places += (places.empty() ? "" : " or ") + folder.lexically_normal().string();
        }
        return m_hasFoundAny || m_absent.empty()
                   ? ""
                   : "There is no \"" + m_absent + "\" in " + places +
                         ". If the photos are elsewhere, name their folder with --photos.";
    }

private:
    std::vector<Path> m_folders;
    std::string m_absent; ///< The first that was not found.
    bool m_hasFoundAny = false;
};

float sideOf(const Json& record, const char* side)
{
    return record.contains(side) && record[side].is_number() ? record[side].get<float>() : 0;
}

/// Karpathy's `tokens` are not the scorer's, so the raw text is read.
CaptionedImage karpathyImage(const Json& record, PhotoFinder& findPhoto)
{
    const Path name = record.at("filename").get<std::string>();
    CaptionedImage image{.id = idOf(record.at(record.contains("cocoid") ? "cocoid" : "imgid")),
                         .photo = findPhoto(record.value("filepath", "") / name),
                         .split = markedSplit(record.at("split"))};
    if (image.photo.empty()) {
        image.photo = findPhoto(name);
    }
    for (const Json& sentence : record.at("sentences")) {
        std::ranges::move(captionsInCell(sentence.at("raw")), std::back_inserter(image.captions));
    }
    return image;
}

bool isModels(const Json& annotation)
{
    const auto textOf = [&](const char* key) {
        return annotation.contains(key) && annotation[key].is_string() ? annotation[key].get<std::string>() : "";
    };
    return annotation.contains("author") && isModelsCaption(textOf("caption"), textOf("author"), textOf("check"));
}

std::optional<DataSet> readCaptions(const DataSource& source, PhotoFinder findPhoto, Split split)
{
    const Path& file = source.path;
    DataSet set;
    struct Entry {
        CaptionedImage image;
        bool isListed = false;
        RecordPlace firstMention;
    };
    std::unordered_map<int64_t, Entry> entries;
    const auto readImage = [&](const Json& record, const RecordPlace& /*place*/) {
        CaptionedImage image = record.contains("sentences")
                                   ? karpathyImage(record, findPhoto)
                                   : CaptionedImage{.id = idOf(record.at("id")),
                                                    .photo = findPhoto(record.at("file_name").get<std::string>()),
                                                    .width = sideOf(record, "width"),
                                                    .height = sideOf(record, "height"),
                                                    .split = split};
        Entry& entry = entries[image.id];
        if (std::exchange(entry.isListed, true)) {
            throw Error("image id " + std::to_string(image.id) + " is repeated");
        }
        std::ranges::move(entry.image.captions, std::back_inserter(image.captions));
        entry.image = std::move(image);
    };
    const auto readCaption = [&](const Json& record, const RecordPlace& place) {
        Entry& entry = entries.try_emplace(idOf(record.at("image_id")), Entry{.firstMention = place}).first->second;
        if (source.modelCaptions == ModelCaptions::LeftOut && isModels(record)) {
            ++set.modelCaptionsLeftOut;
        } else {
            // COCO's own spelling is taken directly, since a file has hundreds of thousands of these.
            const auto caption = record.find("caption");
            const bool isPlain = caption != record.end() && caption->is_string();
            std::ranges::move(isPlain ? captionsInCell(*caption) : rowOfRecord(record).captions,
                              std::back_inserter(entry.image.captions));
        }
    };
    if (!streamRecords(file, {{"images", readImage}, {"annotations", readCaption}}).contains("images")) {
        return std::nullopt;
    }
    set.seen = findPhoto.describeFailure();
    set.images.reserve(entries.size());
    for (auto& [id, entry] : entries) {
        if (!entry.isListed) {
            throw entry.firstMention.failure(file, "there is no image with id " + std::to_string(id));
        }
        set.emptyCaptions +=
            std::erase_if(entry.image.captions, [](const std::string& text) { return trimmed(text).empty(); });
        set.images.push_back(std::move(entry.image));
    }
    return set;
}

Path annotationFile(const Path& folder, const std::string& kind, const std::string& setName)
{
    return folder / "annotations" / (kind + "_" + setName + ".json");
}

} // namespace

Split markedSplit(const std::string& name)
{
    const std::string key = lowerCase(trimmed(name));
    if (key.starts_with("train") || key == "restval") {
        return Split::Train;
    }
    if (key.starts_with("val") || key == "dev") {
        return Split::Val;
    }
    if (key.starts_with("test")) {
        return Split::Test;
    }
    throw Error("the split \"" + name + "\" is not train, restval, val or test");
}

std::map<int64_t, CaptionedImage> readInstances(const Path& file)
{
    struct Annotation {
        int64_t image;
        int64_t category;
        Box box;
        RecordPlace place;
    };
    std::map<int64_t, std::string> categories;
    std::map<int64_t, CaptionedImage> images;
    std::deque<Annotation> annotations; // The lists come in any order.
    const auto readCategory = [&](const Json& record, const auto&) {
        categories[idOf(record.at("id"))] = record.at("name");
    };
    const auto readImage = [&](const Json& record, const auto&) {
        images[idOf(record.at("id"))] = {.width = record.at("width"), .height = record.at("height")};
    };
    const auto readBox = [&](const Json& record, const RecordPlace& place) {
        if (const Json isCrowd = record.value("iscrowd", Json()); isCrowd != 1 && isCrowd != true) {
            const Json& box = record.at("bbox");
            annotations.push_back({idOf(record.at("image_id")),
                                   idOf(record.at("category_id")),
                                   {box.at(0), box.at(1), box.at(2), box.at(3)},
                                   place});
        }
    };
    if (streamRecords(file, {{"categories", readCategory}, {"images", readImage}, {"annotations", readBox}}).size() <
        3) {
        throw FileError(file, R"(it lacks one of the lists "images", "annotations" and "categories")");
    }
    for (; !annotations.empty(); annotations.pop_front()) {
        const auto& [imageId, categoryId, box, place] = annotations.front();
        const auto category = categories.find(categoryId);
        if (category == categories.end()) {
            throw place.failure(file, "its category is not in the list of categories");
        }
        if (const auto found = images.find(imageId); found != images.end()) {
            CaptionedImage& image = found->second;
            if (image.width <= 0 || image.height <= 0) {
                throw place.failure(file, "its image has no size");
            }
            image.objects.push_back({box.scaled(1 / image.width, 1 / image.height), category->second});
        }
    }
    return images;
}

bool isCocoFolder(const Path& folder)
{
    std::error_code ignored;
    return std::filesystem::is_directory(folder / "annotations", ignored);
}

DataSet readCocoFolder(const DataSource& data, Split split, Boxes boxes)
{
    const Path& folder = data.path;
    for (const char* kind : {"captions", "image_info"}) {
        for (const char* year : {"", "2017", "2014"}) {
            const std::string setName = splitName(split) + year;
            const Path file = annotationFile(folder, kind, setName);
            if (!std::filesystem::exists(file)) {
                continue;
            }
            const Path boxFile = annotationFile(folder, "instances", setName);
            const bool hasBoxes = boxes == Boxes::Read && std::filesystem::exists(boxFile);
            auto instances = hasBoxes ? readInstances(boxFile) : std::map<int64_t, CaptionedImage>();
            auto read = readCaptions({file, data.modelCaptions}, PhotoFinder(folder, setName, data.photos), split);
            DataSet set = read ? std::move(*read) : throw FileError(file, "it has no \"images\" list");
            set.hasBoxes = hasBoxes;
            for (CaptionedImage& image : set.images) {
                if (auto annotated = instances.extract(image.id)) {
                    image.objects = std::move(annotated.mapped().objects);
                }
            }
            return set;
        }
    }
    throw NoSuchSplit(annotationFile(folder, "captions", splitName(split)), "there is no such file");
}

std::optional<DataSet> readCaptionJson(const DataSource& file)
{
    return readCaptions(file, PhotoFinder(std::filesystem::absolute(file.path).parent_path(), "", file.photos),
                        Split::Train);
}

} // namespace cnm::inline data
