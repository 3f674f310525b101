#include "metrics/results_file.h"

#include "base/files.h"
#include "base/json_records.h"

#include <ranges>
#include <set>
#include <unordered_map>

namespace cnm {
namespace {

/// One spelling for 42, 42.0, "42" and " 000042".
std::string keyOf(const Json& id)
{
    if (id.is_number_integer()) {
        return toText(id);
    }
    if (id.is_number() && std::abs(id.get<double>()) < 1e15 && id == id.get<int64_t>()) {
        return std::to_string(id.get<int64_t>());
    }
    if (!id.is_string()) {
        throw Error("an image id must be a whole number or text");
    }
    std::string text = trimmed(id.get_ref<const std::string&>());
    if (!text.empty() && text.find_first_not_of("0123456789") == std::string::npos) {
        text.erase(0, std::min(text.find_first_not_of('0'), text.size() - 1));
    }
    return text;
}

/// Gives either form of file as COCO's: {"annotations": [{"image_id", "caption"}]}. A bare list stays one.
Json readCaptionFile(const Path& file)
{
    Json json = readJsonFile(file);
    if (!json.is_object() || json.contains("annotations") || json.contains("images")) {
        return json;
    }
    Json records = Json::array();
    for (const auto& [id, captions] : json.items()) {
        for (const Json& caption : captions) { // A lone caption iterates as itself.
            records.push_back({{"image_id", id}, {"caption", caption}});
        }
    }
    return {{"annotations", std::move(records)}};
}

Words splitAtSpaces(std::string_view text)
{
    constexpr std::string_view blanks = " \t\r\n\v\f";
    Words words;
    for (size_t start = text.find_first_not_of(blanks); start != std::string_view::npos;) {
        const size_t end = text.find_first_of(blanks, start);
        words.emplace_back(text.substr(start, end - start));
        start = text.find_first_not_of(blanks, end);
    }
    return words;
}

/// Text that is tokenised already is taken as it is, since a second pass would change tokens such as "st.".
std::vector<std::vector<Words>> wordsOf(const std::vector<std::vector<std::string>>& captionsByImage)
{
    std::vector<std::vector<Words>> tokenised;
    std::vector<std::vector<Words>> asGiven;
    size_t total = 0;
    size_t changed = 0;
    for (const auto& captions : captionsByImage) {
        tokenised.push_back(tokeniseAll(captions));
        auto& given = asGiven.emplace_back();
        for (size_t index = 0; index < captions.size(); ++index) {
            given.push_back(splitAtSpaces(captions[index]));
            changed += given[index] == tokenised.back()[index] ? 0 : 1;
        }
        total += captions.size();
    }
    return std::move(100 * changed < total ? asGiven : tokenised);
}

std::map<std::string, std::string> idsByFileName(const Path& file, const Json& json)
{
    std::map<std::string, std::string> ids;
    if (json.contains("images")) {
        forEachRecord(file, json, "images", [&](const Json& record) {
            if (record.contains("file_name")) {
                ids[record["file_name"]] = keyOf(record.at("id"));
            }
        });
    }
    return ids;
}

class References {
public:
    explicit References(const Path& file)
    {
        const Json json = readCaptionFile(file);
        forEachRecord(file, json, "annotations", [this](const Json& record) {
            m_captions[keyOf(record.at("image_id"))].push_back(record.at("caption"));
        });
        m_keyByFileName = idsByFileName(file, json);
    }

    /// The references' own key for a result's, which may be a file name with or without folders.
    [[nodiscard]] std::string resolve(const std::string& key) const
    {
        for (const std::string& name : {key, key.substr(key.find_last_of("/\\") + 1)}) {
            if (const auto found = m_keyByFileName.find(name);
                found != m_keyByFileName.end() && !m_captions.contains(key)) {
                return found->second;
            }
        }
        return key;
    }

    [[nodiscard]] std::vector<std::string> of(const std::string& key) const
    {
        const auto found = m_captions.find(key);
        return found == m_captions.end() ? std::vector<std::string>() : found->second;
    }

    [[nodiscard]] std::vector<std::vector<std::string>> all() const
    {
        const auto captions = std::views::values(m_captions);
        return {captions.begin(), captions.end()};
    }

private:
    std::unordered_map<std::string, std::vector<std::string>> m_captions;
    std::map<std::string, std::string> m_keyByFileName;
};

} // namespace

MatchedResults matchResults(const Path& results, const Path& references, bool withAllReferences)
{
    const Json json = readCaptionFile(results);
    const References known(references);
    MatchedResults matched;
    std::set<std::string> seen;
    std::vector<std::vector<std::string>> captionsByImage; // The references, and last the result.
    forEachRecord(results, json, json.contains("annotations") ? "annotations" : "", [&](const Json& record) {
        const std::string id = keyOf(record.at("image_id"));
        const std::string key = known.resolve(id);
        if (!seen.insert(key).second) {
            throw Error("image id " + id + " is repeated");
        }
        if (auto captions = known.of(key); captions.empty()) {
            matched.idsWithoutReferences.push_back(id);
        } else {
            captions.push_back(record.at("caption"));
            captionsByImage.push_back(std::move(captions));
            matched.ids.push_back(key);
        }
    });
    for (auto& captions : wordsOf(captionsByImage)) {
        matched.captions.candidates.push_back(std::move(captions.back()));
        captions.pop_back();
        matched.captions.references.push_back(std::move(captions));
    }
    if (captionsByImage.empty()) {
        throw FileError(results, "none of its images has references in " + references.string());
    }
    if (withAllReferences) {
        matched.allReferences = wordsOf(known.all());
    }
    return matched;
}

std::pair<std::map<std::string, std::vector<std::string>>, std::map<std::string, std::string>>
readCaptionsById(const Path& file)
{
    const Json json = readCaptionFile(file);
    const bool isResults = !json.is_object();
    std::map<std::string, std::vector<std::string>> captions;
    forEachRecord(file, json, isResults ? "" : "annotations", [&](const Json& record) {
        const std::string id = keyOf(record.at("image_id"));
        if (isResults && captions.contains(id)) {
            throw Error("image id " + id + " is repeated");
        }
        captions[id].push_back(record.at("caption"));
    });
    return {std::move(captions), idsByFileName(file, json)};
}

void writeResults(const Path& file, const std::vector<ImageResult>& results)
{
    Json json = Json::array();
    for (const auto& [id, name, caption] : results) {
        json.push_back({{"image_id", name.empty() ? Json(id) : Json(name)}, {"caption", caption}});
    }
    writeFileAtomically(file, toText(json) + "\n");
}

} // namespace cnm
