#include "data/own_photos.h"

#include "base/hash.h"
#include "data/caption_table.h"
#include "data/coco.h"
#include "data/photo_files.h"

#include <algorithm>
#include <map>

namespace cnm::inline data {
namespace {

CaptionedImage ownPhoto(const Path& photo, const std::string& name)
{
    // 53 bits, so that the id survives any JSON reader.
    const auto id = static_cast<int64_t>(mixBits(checksum(name) + std::filesystem::file_size(photo)) >> 11);
    return {.id = id, .name = name, .photo = photo};
}

Error noSuchPhoto(const std::string& name, const DataSource& source)
{
    const std::string place =
        source.photos.empty() ? "beside this file or in its images folder" : "in " + source.photos.string();
    return Error{"there is no photo \"" + name + "\" " + place};
}

} // namespace

DataSet readOwnPhotos(const DataSource& source)
{
    const CaptionTable table = readCaptionTable(source.path);
    DataSet set{.notes = table.notes, .seen = table.seen};
    ListedPhotos listed(source.photos.empty() ? table.folder : source.photos);
    std::map<std::string, Path> photoOfName;
    std::map<Path, std::pair<CaptionedImage, std::optional<Split>>> byPhoto; // Two names may lead to one photo.
    const auto add = [&](const CaptionRow& row) {
        if (!photoOfName.contains(row.name())) {
            const Path photo = listed.find(row.name());
            if (photo.empty()) {
                throw noSuchPhoto(row.name(), source);
            }
            photoOfName[row.name()] = std::filesystem::absolute(photo).lexically_normal();
            byPhoto.try_emplace(photoOfName[row.name()], ownPhoto(photo, row.name()), std::nullopt);
        }
        auto& [image, split] = byPhoto[photoOfName[row.name()]];
        if (row.isModels && source.modelCaptions == ModelCaptions::LeftOut) {
            ++set.modelCaptionsLeftOut;
        } else {
            std::ranges::copy(row.captions, std::back_inserter(image.captions));
        }
        const auto marked = row.split.empty() ? split : markedSplit(row.split);
        if (split && marked != split) {
            throw Error(row.name() + " is in two splits");
        }
        split = marked;
    };
    for (const CaptionRow& row : table.rows) {
        try {
            // A list keeps the rows of photos that are gone or unplugged, and those that are left out need no photo.
            if (row.isModels && source.modelCaptions == ModelCaptions::LeftOut && listed.find(row.name()).empty()) {
                ++set.modelCaptionsLeftOut;
            } else if (!row.lacksPhoto || (!source.photos.empty() && !listed.find(row.name()).empty())) {
                add(row);
            }
        } catch (const Error& error) {
            throw row.failure(error.what());
        }
    }
    for (auto& [photo, entry] : byPhoto) {
        auto& [image, split] = entry;
        set.emptyCaptions += std::erase(image.captions, "");
        image.split = image.captions.empty() ? Split::Test : split.value_or(Split::Train);
        set.images.push_back(std::move(image));
    }
    if (set.images.empty() && !table.seen.empty()) {
        throw FileError(source.path, "it has neither photos nor COCO's annotations folder. " + table.seen);
    }
    return set;
}

} // namespace cnm::inline data
