#include "metrics/captions/results_file.h"

#include "base/files.h"
#include "base/json/records.h"
#include "text/foreign_text.h"
#include "text/photo_names.h"

#include <ranges>
#include <set>
#include <unordered_map>

namespace cnm::inline metrics {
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
            const std::string& caption = captions[index];
            Words split = splitAtSpaces(caption);
            changed += split == tokenised.back()[index] ? 0 : 1;
            // No tokeniser leaves a capital or another kind of space, so this one is raw among the others.
            const bool isRaw = withPlainPunctuation(lowerCase(caption)) != caption;
            given.push_back(isRaw ? tokenised.back()[index] : std::move(split));
        }
        total += captions.size();
    }
    return std::move(100 * changed < total ? asGiven : tokenised);
}

/// One record of either kind of file.
struct CaptionRecord {
    std::string id;
    std::string fileName; ///< Empty if the file has none for it.
    std::vector<std::string> captions;
};

/// Calls `read` for each. Returns whether the file is a bare list, as results are.
bool forEachCaption(const Path& file, const std::function<void(const CaptionRecord&)>& read)
{
    const Json json = readCaptionFile(file);
    std::unordered_map<std::string, std::string> nameById;
    if (json.contains("images")) {
        forEachRecord(file, json, "images", [&](const Json& record) {
            if (!record.contains("file_name")) {
                return;
            }
            const std::string name = record["file_name"];
            if (const auto known = nameById.emplace(keyOf(record.at("id")), name).first; known->second != name) {
                throw Error("image id " + known->first + " is that of " + known->second + " too");
            }
        });
    }
    forEachRecord(file, json, json.is_object() ? "annotations" : "", [&](const Json& record) {
        const std::string id = keyOf(record.at("image_id"));
        const auto named = nameById.find(id);
        read({id, named != nameById.end() ? named->second : record.value("file_name", ""),
              captionsInCell(record.at("caption"))});
    });
    return !json.is_object();
}

bool isNumber(const std::string& id)
{
    return id.find_first_not_of("-0123456789") == std::string::npos;
}

class References {
public:
    explicit References(const Path& file)
    {
        forEachCaption(file, [this](const CaptionRecord& record) {
            const auto [entry, isNew] = m_captions.try_emplace(record.id);
            std::ranges::copy(record.captions, std::back_inserter(entry->second));
            if (isNew) {
                m_ids.push_back(record.id);
                m_names.push_back(record.fileName.empty() ? record.id : record.fileName);
                m_hasNames = m_hasNames || !isNumber(m_names.back());
            }
        });
    }

    /// The references' own id for a result, if they have that image.
    [[nodiscard]] std::optional<std::string> idOf(const CaptionRecord& result)
    {
        // Each file may number its images in its own way, so numbers count only where there is nothing else.
        const bool goesById = result.fileName.empty() || (!m_hasNames && !numberOfPhoto(result.fileName));
        if (goesById && m_captions.contains(result.id)) {
            return result.id;
        }
        if (!m_byName) {
            m_byName.emplace(m_names);
        }
        const auto match = m_byName->find(goesById ? result.id : result.fileName);
        return match ? std::optional(m_ids[match->photo]) : std::nullopt;
    }

    [[nodiscard]] const std::vector<std::string>& of(const std::string& id) const { return m_captions.at(id); }

    [[nodiscard]] std::vector<std::vector<std::string>> all() const
    {
        const auto captions = std::views::values(m_captions);
        return {captions.begin(), captions.end()};
    }

private:
    std::unordered_map<std::string, std::vector<std::string>> m_captions;
    std::vector<std::string> m_ids;
    std::vector<std::string> m_names;
    bool m_hasNames = false;
    std::optional<PhotoNames> m_byName; ///< Made when it is first needed, since most files go by their ids.
};

} // namespace

MatchedResults matchResults(const Path& results, const Path& references, bool withAllReferences)
{
    References known(references);
    MatchedResults matched;
    std::set<std::string> seen;
    std::vector<std::vector<std::string>> captionsByImage; // The references, and last the result.
    WordSpacingCheck ofResults;
    WordSpacingCheck ofReferences;
    forEachCaption(results, [&](const CaptionRecord& result) {
        const auto id = known.idOf(result);
        const std::string& name = result.fileName.empty() ? result.id : result.fileName;
        if (!seen.insert(id.value_or("?" + name)).second) {
            throw Error("image id " + name + " is repeated");
        }
        if (result.captions.size() > 1) {
            throw Error("its caption is a list of several, and a result must be one");
        }
        if (!id) {
            matched.idsWithoutReferences.push_back(name);
            return;
        }
        std::vector<std::string>& captions = captionsByImage.emplace_back(known.of(*id));
        std::ranges::for_each(captions, [&](const std::string& caption) { ofReferences.add(caption); });
        ofResults.add(captions.emplace_back(result.captions.front()));
        matched.ids.push_back(*id);
    });
    ofReferences.requireSpaced(references);
    ofResults.requireSpaced(results);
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

std::map<std::string, std::vector<std::string>> readCaptionsByImage(const Path& file)
{
    std::map<std::string, std::vector<std::string>> captions;
    std::string repeated;
    const bool isResults = forEachCaption(file, [&](const CaptionRecord& record) {
        const auto [entry, isNew] = captions.try_emplace(record.fileName.empty() ? record.id : record.fileName);
        std::ranges::copy(record.captions, std::back_inserter(entry->second));
        repeated = isNew ? repeated : entry->first;
    });
    if (isResults && !repeated.empty()) {
        throw FileError(file, "image id " + repeated + " is repeated");
    }
    return captions;
}

void writeResults(const Path& file, const std::vector<ImageResult>& results)
{
    Json json = Json::array();
    for (const auto& [id, name, caption] : results) {
        json.push_back({{"image_id", name.empty() ? Json(id) : Json(name)}, {"caption", caption}});
    }
    writeFileAtomically(file, toText(json) + "\n");
}

} // namespace cnm::inline metrics
