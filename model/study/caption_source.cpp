#include "study/caption_source.h"

#include "data/caption_table.h"
#include "data/own_photos.h"
#include "metrics/captions/results_file.h"
#include "text/photo_names.h"

#include <algorithm>
#include <ranges>

namespace cnm::inline study {

CaptionSource::CaptionSource(const Path& path, const std::vector<std::string>& photos)
{
    read(path);
    if (m_captions.empty()) {
        throw FileError(path, "it has no captions");
    }
    const PhotoNames names(photos);
    std::map<size_t, std::map<int, std::vector<std::string>>> keysByCloseness;
    try {
        for (const auto& [key, captions] : m_captions) {
            if (const auto match = names.find(key)) {
                keysByCloseness[match->photo][match->closeness].push_back(key);
            }
        }
    } catch (const Error& error) {
        throw FileError(path, error.what());
    }
    for (const auto& [photo, byCloseness] : keysByCloseness) {
        const std::vector<std::string>& keys = byCloseness.rbegin()->second;
        for (const std::string& key : keys) {
            if (m_captions[key] != m_captions[keys.front()]) {
                throw FileError(path, "\"" + keys.front() + "\" and \"" + key + "\" could both mean " + photos[photo] +
                                          ", and their captions differ");
            }
        }
        m_keyOfPhoto[photos[photo]] = keys.front();
    }
}

void CaptionSource::read(const Path& path)
{
    if (std::error_code ignored; std::filesystem::is_directory(path, ignored)) {
        for (auto& [file, captions] : readCaptionTexts(path)) {
            const auto [entry, isNew] = m_captions.emplace(Path(file).replace_extension(), captions);
            if (entry->second != captions) {
                throw FileError(path / file, "a file of the same name in another case holds other captions");
            }
        }
    } else if (suffixOf(path) == ".json") {
        m_captions = readCaptionsByImage(path);
    } else {
        const CaptionTable table = readCaptionTable(path);
        m_notes = table.notes;
        std::map<std::string, std::string> spellings;
        for (const CaptionRow& row : table.rows) {
            const std::string& first = spellings.emplace(spellingKey(row.photo), row.photo).first->second;
            if (first != row.photo) {
                throw FileError(path, row.line,
                                "\"" + row.photo + "\" and \"" + first +
                                    "\" may be one photo, so spell them alike or rename one");
            }
            std::ranges::copy(row.captions, std::back_inserter(m_captions[row.photo]));
        }
    }
}

std::vector<std::string> CaptionSource::of(const std::string& photo) const
{
    const auto key = m_keyOfPhoto.find(photo);
    return key == m_keyOfPhoto.end() ? std::vector<std::string>() : m_captions.at(key->second);
}

std::vector<std::vector<std::string>> CaptionSource::all() const
{
    const auto captions = std::views::values(m_captions);
    return {captions.begin(), captions.end()};
}

} // namespace cnm::inline study
