#include "data/own_photos.h"

#include "base/files.h"
#include "base/hash.h"
#include "base/table.h"
#include "data/coco.h"
#include "text/tokeniser.h"

#include <algorithm>
#include <optional>
#include <set>

namespace cnm {
namespace {

constexpr std::uintmax_t maxCaptionFileBytes = 1 << 20;

std::string suffixOf(const Path& file)
{
    return lowerCase(file.extension().string());
}

CaptionedImage ownPhoto(const Path& photo, const std::string& name)
{
    // 53 bits, so that the id survives any JSON reader.
    const auto id = static_cast<int64_t>(scatter(checksum(name) + std::filesystem::file_size(photo)) >> 11);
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

struct Columns {
    std::optional<size_t> photo;
    std::optional<size_t> split;
    std::vector<size_t> captions;

    [[nodiscard]] bool areComplete() const { return photo && !captions.empty(); }

    [[nodiscard]] std::string nameIn(const TableRow& row) const
    {
        std::string name = withoutFormulaGuard(row.cell(photo.value_or(0)));
        std::ranges::replace(name, '\\', '/');
        return Path(name).lexically_normal();
    }
};

Columns columnsOf(const TableRow& header)
{
    static const std::set<std::string> forPhotos{"image",     "image_name", "image_file", "image_path",
                                                 "file",      "file_name",  "filename",   "filepath",
                                                 "file_path", "path",       "photo",      "picture"};
    static const std::set<std::string> forCaptions{"caption", "text", "comment", "description", "sentence"};
    Columns columns;
    for (size_t column = 0; column < header.cells.size(); ++column) {
        const std::string key = columnKey(header.cells[column]);
        if (forPhotos.contains(key) && !columns.photo) {
            columns.photo = column;
        } else if (key == "split") {
            columns.split = column;
        } else if (forCaptions.contains(key.substr(0, key.find_last_not_of("0123456789_s") + 1))) {
            columns.captions.push_back(column);
        }
    }
    if (const auto id = std::ranges::find(header.cells, "image_id", columnKey);
        !columns.photo && id != header.cells.end()) {
        columns.photo = id - header.cells.begin();
    }
    return columns;
}

Path findListedPhoto(const Path& table, const TableRow& row, const std::string& name)
{
    for (const char* folder : {"", "images", "Images"}) {
        std::error_code ignored;
        if (const Path photo = table.parent_path() / folder / name; std::filesystem::is_regular_file(photo, ignored)) {
            return photo;
        }
    }
    throw FileError(table, row.line, "there is no photo \"" + name + "\" beside this file or in its images folder");
}

/// The rows are those under the header.
std::pair<Columns, std::vector<TableRow>> openCaptionTable(const Path& file)
{
    auto rows = readTable(file, [](const TableRow& row) {
        // Further down, a photo's name would only mean that the header above it was not understood.
        return columnsOf(row).areComplete() ||
               (row.line == 1 && row.cells.size() > 1 && hasPhotoSuffix(row.cells.front()));
    });
    if (rows.empty()) {
        throw FileError(file, "it has no row that names an image column and a caption column");
    }
    Columns columns = columnsOf(rows.front());
    const size_t width = columns.areComplete() ? rows.front().cells.size() : 2;
    if (columns.areComplete()) {
        rows.erase(rows.begin());
    } else {
        columns = {0, std::nullopt, {1}};
    }
    for (const TableRow& row : rows) {
        if (row.cells.size() > width) {
            throw FileError(file, row.line,
                            "it has more cells than there are columns, so put quotation marks around a caption that "
                            "holds the separator");
        }
    }
    return {columns, std::move(rows)};
}

} // namespace

bool hasPhotoSuffix(const Path& file)
{
    static const std::set<std::string> suffixes{".jpg", ".jpeg", ".jfif", ".png",  ".webp", ".bmp", ".gif",
                                                ".tif", ".tiff", ".heic", ".heif", ".jpe",  ".avif"};
    return suffixes.contains(suffixOf(file));
}

std::vector<std::string> captionsIn(const Path& file)
{
    auto lines = splitLines(readTextFile(file, maxCaptionFileBytes));
    std::ranges::transform(lines, lines.begin(), trimmed);
    std::erase(lines, "");
    return lines;
}

CaptionsByName readCaptionRows(const Path& file)
{
    const auto [columns, rows] = openCaptionTable(file);
    CaptionsByName captions;
    for (const TableRow& row : rows) {
        for (const size_t column : columns.captions) {
            if (!row.cell(column).empty() || columns.captions.size() == 1) {
                captions[columns.nameIn(row)].push_back(withoutFormulaGuard(row.cell(column)));
            }
        }
    }
    return captions;
}

CaptionsByName readCaptionTexts(const Path& folder)
{
    CaptionsByName captions;
    for (const Path& file : filesUnder(folder)) {
        if (suffixOf(file) == ".txt") {
            captions[file.lexically_relative(folder).replace_extension()] = captionsIn(file);
        }
    }
    return captions;
}

std::vector<CaptionedImage> readCaptionTable(const Path& file)
{
    const auto [columns, rows] = openCaptionTable(file);
    std::map<std::string, CaptionedImage> byName;
    for (const TableRow& row : rows) {
        const std::string name = columns.nameIn(row);
        if (!byName.contains(name)) {
            byName[name] = ownPhoto(findListedPhoto(file, row, name), name);
        }
        CaptionedImage& image = byName[name];
        for (const size_t column : columns.captions) {
            image.captions.push_back(withoutFormulaGuard(row.cell(column)));
        }
        if (const std::string split = columns.split ? row.cell(*columns.split) : ""; !split.empty()) {
            try {
                image.split = markedSplit(split);
            } catch (const Error& error) {
                throw FileError(file, row.line, error.what());
            }
        }
    }
    std::vector<CaptionedImage> images;
    for (auto& [name, image] : byName) {
        std::erase(image.captions, "");
        image.split = image.captions.empty() ? Split::Test : image.split;
        images.push_back(std::move(image));
    }
    return images;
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

std::vector<CaptionedImage> readPhotoFolder(const Path& folder)
{
    const std::set<Path> files = filesUnder(folder);
    std::map<Path, Path> textsByStem;
    std::vector<Path> tables;
    for (const Path& file : files) {
        if (suffixOf(file) == ".txt") {
            textsByStem[Path(file).replace_extension()] = file;
        }
        if (suffixOf(file) == ".csv" || suffixOf(file) == ".tsv") {
            tables.push_back(file);
        }
    }
    std::vector<CaptionedImage> images;
    std::map<Path, Path> ownerOfText;
    for (const Path& photo : files) {
        if (!hasPhotoSuffix(photo)) {
            continue;
        }
        CaptionedImage& image = images.emplace_back(ownPhoto(photo, photo.lexically_relative(folder)));
        const auto text = textsByStem.find(textsByStem.contains(photo) ? photo : Path(photo).replace_extension());
        if (text != textsByStem.end()) {
            if (const auto [owner, isFirst] = ownerOfText.emplace(text->second, photo); !isFirst) {
                throw FileError(text->second, "it could describe " + owner->second.filename().string() + " or " +
                                                  photo.filename().string() +
                                                  ", so name it after one of them in full, as " +
                                                  photo.filename().string() + ".txt");
            }
            image.captions = captionsIn(text->second);
        }
        image.split = image.captions.empty() ? Split::Test : Split::Train;
    }
    if (ownerOfText.empty() && tables.size() > 1) {
        throw FileError(folder, "it has several tables, so choose the one with the captions in place of the folder");
    }
    if (ownerOfText.empty() && tables.size() == 1) {
        return readCaptionTable(tables.front());
    }
    if (images.empty()) {
        throw FileError(folder, "it has neither photos nor COCO's annotations folder");
    }
    return images;
}

} // namespace cnm
