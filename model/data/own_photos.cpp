#include "data/own_photos.h"

#include "base/files.h"
#include "base/hash.h"
#include "data/caption_table.h"
#include "data/coco.h"
#include "data/sidecars.h"
#include "text/foreign_text.h"
#include "text/photo_names.h"

#include <algorithm>

namespace cnm::inline data {
namespace {

constexpr std::uintmax_t maxCaptionFileBytes = 1 << 20;

CaptionedImage ownPhoto(const Path& photo, const std::string& name)
{
    // 53 bits, so that the id survives any JSON reader.
    const auto id = static_cast<int64_t>(mixBits(checksum(name) + std::filesystem::file_size(photo)) >> 11);
    return {.id = id, .name = name, .photo = photo};
}

/// Hidden files and folders are left out, such as the ._photo.jpg that a Mac leaves.
std::set<Path> filesUnder(const Path& folder)
{
    std::set<Path> files;
    using Walker = std::filesystem::recursive_directory_iterator;
    for (Walker entry(folder, std::filesystem::directory_options::skip_permission_denied); entry != Walker(); ++entry) {
        if (std::error_code ignored; entry->path().filename().string().starts_with('.')) {
            entry.disable_recursion_pending();
        } else if (entry->is_regular_file(ignored)) {
            files.insert(entry->path());
        }
    }
    return files;
}

Path findListedPhoto(const Path& table, const CaptionRow& row)
{
    for (const char* folder : {"", "images", "Images"}) {
        std::error_code ignored;
        if (Path photo = photoInList(row.photo, table.parent_path() / folder);
            std::filesystem::is_regular_file(photo, ignored)) {
            return photo;
        }
    }
    throw FileError(table, row.line,
                    "there is no photo \"" + row.photo + "\" beside this file or in its images folder");
}

std::vector<std::string> captionsOfLines(const std::string& text, const Path& file)
{
    std::vector<std::string> captions;
    for (size_t number = 1; const std::string& line : splitLines(text)) {
        try {
            std::ranges::move(captionsInCell(trimmed(line)), std::back_inserter(captions));
        } catch (const Error& error) {
            throw FileError(file, number, error.what());
        }
        ++number;
    }
    std::erase(captions, "");
    return captions;
}

bool hasCaptions(const DataSet& set)
{
    return std::ranges::any_of(set.images, [](const CaptionedImage& image) { return !image.captions.empty(); });
}

DataSet captionedPhotos(const DataSource& folder, const std::vector<Path>& photos, const Sidecars& sidecars)
{
    DataSet set;
    std::map<Path, Path> ownerOfFile;
    for (const Path& photo : photos) {
        CaptionedImage& image = set.images.emplace_back(ownPhoto(photo, photo.lexically_relative(folder.path)));
        const FoundCaption found = sidecars.captionOf(photo);
        if (found.byModel && folder.modelCaptions == ModelCaptions::LeftOut) {
            ++set.modelCaptionsLeftOut;
        } else if (!found.text.empty()) {
            if (const auto [owner, isFirst] = ownerOfFile.emplace(found.file, photo); !isFirst) {
                throw FileError(found.file, "it could describe " + owner->second.filename().string() + " or " +
                                                photo.filename().string() +
                                                ", so name it after one of them in full, as " +
                                                photo.filename().string() + found.file.extension().string());
            }
            const bool hasLines = found.file != photo && suffixOf(found.file) != ".xmp";
            image.captions = hasLines ? captionsOfLines(found.text, found.file) : std::vector{found.text};
        }
        image.split = image.captions.empty() ? Split::Test : Split::Train;
    }
    return set;
}

} // namespace

std::map<Path, std::vector<std::string>> readCaptionTexts(const Path& folder)
{
    std::map<Path, std::vector<std::string>> captions;
    for (const Path& file : filesUnder(folder)) {
        if (suffixOf(file) == ".txt") {
            captions[file.lexically_relative(folder)] = captionsOfLines(readTextFile(file, maxCaptionFileBytes), file);
        }
    }
    return captions;
}

DataSet readPhotoTable(const DataSource& file)
{
    const CaptionTable table = readCaptionTable(file.path);
    DataSet set{.notes = table.notes};
    std::map<std::string, Path> photoOfName;
    std::map<Path, std::pair<CaptionedImage, std::optional<Split>>> byPhoto; // Two names may lead to one photo.
    for (const CaptionRow& row : table.rows) {
        if (!photoOfName.contains(row.photo)) {
            const Path photo = findListedPhoto(file.path, row);
            photoOfName[row.photo] = std::filesystem::absolute(photo).lexically_normal();
            byPhoto.try_emplace(photoOfName[row.photo], ownPhoto(photo, row.photo), std::nullopt);
        }
        auto& [image, split] = byPhoto[photoOfName[row.photo]];
        if (row.isModels && file.modelCaptions == ModelCaptions::LeftOut) {
            ++set.modelCaptionsLeftOut;
        } else {
            std::ranges::copy(row.captions, std::back_inserter(image.captions));
        }
        try {
            const auto marked = row.split.empty() ? split : markedSplit(row.split);
            if (split && marked != split) {
                throw Error(row.photo + " is in two splits");
            }
            split = marked;
        } catch (const Error& error) {
            throw FileError(file.path, row.line, error.what());
        }
    }
    for (auto& [photo, entry] : byPhoto) {
        auto& [image, split] = entry;
        std::erase(image.captions, "");
        image.split = image.captions.empty() ? Split::Test : split.value_or(Split::Train);
        set.images.push_back(std::move(image));
    }
    return set;
}

std::vector<Path> photosUnder(const Path& folder)
{
    if (std::error_code ignored; !std::filesystem::is_directory(folder, ignored)) {
        throw FileError(folder, "there is no such folder");
    }
    std::vector<Path> photos;
    std::ranges::copy_if(filesUnder(folder), std::back_inserter(photos), hasPhotoSuffix);
    return photos;
}

DataSet readPhotoFolder(const DataSource& folder)
{
    std::vector<Path> photos;
    std::vector<Path> tables;
    for (const Path& file : filesUnder(folder.path)) {
        if (hasPhotoSuffix(file)) {
            photos.push_back(file);
        } else if (suffixOf(file) == ".csv" || suffixOf(file) == ".tsv") {
            tables.push_back(file);
        }
    }
    const Sidecars sidecars(photos);
    const auto hasText = [&](const Path& photo) { return sidecars.captionOf(photo, SidecarKind::Text).isPersons(); };
    DataSet ofTable;
    if (!tables.empty() && std::ranges::none_of(photos, hasText)) {
        if (tables.size() > 1) {
            throw FileError(folder.path,
                            "it has several tables, so choose the one with the captions in place of the folder");
        }
        if (ofTable = readPhotoTable({tables.front(), folder.modelCaptions}); hasCaptions(ofTable)) {
            return ofTable;
        }
    }
    if (photos.empty() && tables.empty()) {
        throw FileError(folder.path, "it has neither photos nor COCO's annotations folder");
    }
    DataSet set = captionedPhotos(folder, photos, sidecars);
    return hasCaptions(set) || ofTable.images.empty() ? set : ofTable;
}

} // namespace cnm::inline data
