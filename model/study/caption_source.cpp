#include "study/caption_source.h"

#include "base/plural.h"
#include "text/photo_names.h"
#include "text/tokeniser.h"

#include <algorithm>
#include <ranges>

namespace cnm::inline study {

CaptionSource::CaptionSource(const Path& path, const std::vector<std::string>& photos, CaptionUse use)
{
    const CaptionTable table = readCaptionTable(path, use);
    read(table, use == CaptionUse::Results && !table.hasAlternatives);
    if (m_captions.empty()) {
        throw FileError(path, "it has no captions" + (table.seen.empty() ? "" : ". " + table.seen));
    }
    const PhotoNames names(photos);
    std::map<size_t, std::map<int, std::vector<std::string>>> keysByCloseness;
    std::vector<std::string> unmatched;
    try {
        for (const auto& [key, captions] : m_captions) {
            if (const auto match = names.find(key)) {
                keysByCloseness[match->photo][match->closeness].push_back(key);
            } else {
                unmatched.push_back(key);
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
    // References of other photos still count towards CIDEr-D's frequencies.
    if (use == CaptionUse::Results && !unmatched.empty()) {
        m_notes.push_back(path.string() + ": it has captions for " + counted(unmatched.size(), "photo") +
                          " that the study lacks, such as \"" + unmatched.front() + "\".");
    }
}

void CaptionSource::read(const CaptionTable& table, bool wantsOneEach)
{
    m_notes = table.notes;
    std::map<std::string, std::string> spellings;
    for (const CaptionRow& row : table.rows) {
        const std::string name = composed(row.name());
        const auto [first, isNew] =
            spellings.emplace(row.line > 0 && table.seen.empty() ? spellingKey(name) : name, name);
        if (first->second != name) {
            throw row.failure("\"" + name + "\" and \"" + first->second +
                              "\" may be one photo, so spell them alike or rename one");
        }
        if (!isNew && row.lacksPhoto) {
            if (m_captions.contains(name) ? m_captions[name] != row.captions : !row.captions.empty()) {
                throw FileError(*row.file, "a file of the same name in another case holds other captions");
            }
            continue;
        }
        try {
            if (wantsOneEach && !row.captions.empty()) {
                row.requireOnlyResult(m_captions.contains(name));
            }
        } catch (const Error& error) {
            throw row.failure(std::string(error.what()) +
                              ". If these are people's captions, give them as the references too");
        }
        for (const std::string& caption : row.captions) {
            if (!tokenise(caption).empty()) { // One without a word is a missing one.
                m_captions[name].push_back(caption);
            }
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
