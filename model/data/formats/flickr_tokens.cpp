#include "data/formats/formats.h"

#include "base/files.h"
#include "base/limits.h"
#include "data/photo_files.h"
#include "text/foreign_text.h"

#include <algorithm>
#include <map>

namespace cnm::inline data {
namespace {

/// The photo and the caption.
std::optional<std::pair<std::string, std::string>> partsOfToken(const std::string& line)
{
    const size_t tab = line.find('\t');
    const size_t hash = line.find_last_not_of("0123456789\t", tab);
    if (hash == std::string::npos || line[hash] != '#' || hash + 1 == std::min(tab, line.size())) {
        return std::nullopt;
    }
    return std::pair(line.substr(0, hash), tab == std::string::npos ? "" : trimmed(line.substr(tab)));
}

/// Flickr8k lists its splits beside its captions, as in Flickr_8k.devImages.txt.
std::map<std::string, std::string> splitsBeside(const Path& file)
{
    std::map<std::string, std::string> splits;
    for (const auto& entry : std::filesystem::directory_iterator(file.parent_path() / ".")) {
        for (const std::string split : {"train", "dev", "test"}) {
            if (entry.path().string().ends_with("." + split + "Images.txt")) {
                for (const std::string& line : splitLines(readTextFile(entry, limits::tableBytes))) {
                    splits[trimmed(line)] = split;
                }
            }
        }
    }
    return splits;
}

} // namespace

std::optional<CaptionTable> readFlickrTokens(const Path& file)
{
    const std::string text = readTextFile(file, limits::tableBytes);
    if (const size_t first = std::min(text.find_first_not_of("\r\n"), text.size());
        !partsOfToken(text.substr(first, text.find_first_of("\r\n", first) - first))) {
        return std::nullopt;
    }
    if (std::cmp_greater(std::ranges::count(text, '\n'), limits::tableRows.most)) {
        throw FileError(file, limits::tableRows.passed());
    }
    auto splits = splitsBeside(file);
    CaptionTable table{.hasAlternatives = true};
    for (size_t number = 0; const std::string& line : splitLines(text)) {
        ++number;
        try {
            if (const auto parts = partsOfToken(line); parts && hasPhotoSuffix(parts->first)) {
                table.rows.push_back(
                    {number, plainPhotoName(parts->first), splits[parts->first], captionsInCell(parts->second)});
            } else if (parts) { // As Flickr8k itself has.
                table.notes = {file.string() + ": " + parts->first + " is no photo's name, so it is left out."};
            } else if (!trimmed(line).empty()) {
                throw Error("it is not a photo's name, # and a number, a tab, and a caption");
            }
        } catch (const Error& error) {
            throw FileError(file, number, error.what());
        }
    }
    return table;
}

} // namespace cnm::inline data
