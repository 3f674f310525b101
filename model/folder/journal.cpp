#include "folder/journal.h"

#include "base/digest.h"
#include "base/files.h"
#include "base/json/lines.h"
#include "text/sentence.h"
#include "text/tokeniser.h"

#include <QByteArray>

#include <ranges>
#include <set>

namespace cnm::inline folder {
namespace {

constexpr int journalFormat = 1;

Json recordToJson(const PhotoRecord& record)
{
    const ModelCaption& model = record.model;
    // Percent-encoded, since a file's name need not be UTF-8.
    Json json{{"format", journalFormat},
              {"name", QByteArray::fromStdString(record.name).toPercentEncoding("/ ").toStdString()},
              {"version", record.version.stamp},
              {"fingerprint", record.version.fingerprint},
              {"caption", model.text},
              {"confidence", model.note.confidence},
              {"made_by", model.note.madeBy},
              {"fitted", model.note.isFitted},
              {"doubt", model.note.doubt},
              {"tags", model.tags},
              {"layout", layoutLetters(model.layout)},
              {"objects", model.objects},
              {"alternatives", model.alternatives},
              {"correction_time", record.correctionTime},
              {"set_aside", record.setAside},
              {"sidecars", record.sidecars},
              {"wrote_sidecars", record.wroteSidecar}};
    if (record.corrected) {
        json["corrected"] = *record.corrected;
        json["review"] = record.reviewName();
    }
    for (const TypedName& name : record.typedNames) {
        json["typed_names"].push_back({{"text", name.text}, {"matches", name.matches}});
    }
    return json;
}

PhotoRecord recordOf(const Json& json)
{
    const std::string layout = json.at("layout");
    const bool sawNothing = !layout.empty() && json.at("objects").empty();
    PhotoRecord record{QByteArray::fromPercentEncoding(QByteArray::fromStdString(json.at("name"))).toStdString(),
                       {json.at("version"), json.value("fingerprint", "")},
                       {json.at("caption"),
                        {json.value("made_by", ""), json.value("doubt", sawNothing ? Trace().doubt() : ""),
                         json.at("confidence"), json.value("fitted", false)},
                        json.at("tags"),
                        layout.empty() ? std::vector<Module>() : parseModules(layout, {}),
                        json.at("objects"),
                        json.at("alternatives")},
                       json.contains("corrected") ? std::optional(json["corrected"].get<std::string>()) : std::nullopt,
                       json.value("correction_time", int64_t{0}),
                       json.value("set_aside", std::vector<std::string>()),
                       json.at("sidecars"),
                       json.at("wrote_sidecars")};
    // A line without a review is from before there were any. Its correction was typed here, unless it was read from a
    // file.
    const bool wasRead = record.correctionTime == 0 && std::ranges::count(record.sidecars, record.corrected) > 0 &&
                         std::ranges::count(record.wroteSidecar, true) == 0;
    record.verdict = reviewNamed(json.value("review", ""))
                         .value_or(record.corrected && !wasRead ? Review::Edited : Review::Unreviewed);
    for (const Json& name : json.value("typed_names", Json::array())) {
        record.typedNames.push_back({name.at("text"), name.at("matches")});
    }
    return record;
}

} // namespace

std::optional<Review> reviewNamed(const std::string& name)
{
    const auto* found = std::ranges::find(reviewNames, lowerCase(trimmed(name)));
    return found == reviewNames.end() ? std::nullopt : std::optional(static_cast<Review>(found - reviewNames.begin()));
}

std::string PhotoRecord::sentence() const
{
    return corrected ? *corrected : asSentence(model.text);
}

AuthoredCaption PhotoRecord::authored() const
{
    return {sentence(), corrected ? std::nullopt : std::optional(model.note)};
}

bool PhotoRecord::isUnwritten() const
{
    if (caption().empty()) {
        return isDeleted() && !(sidecars[0].empty() && sidecars[1].empty());
    }
    return std::ranges::count(sidecars, sentence()) == 0;
}

Review PhotoRecord::review() const
{
    if (isDeleted()) {
        return verdict == Review::Decorative ? verdict : Review::Rejected;
    }
    return corrected && verdict <= Review::Edited ? verdict : Review::Unreviewed;
}

ModelCaption ModelCaption::of(const Trace& trace)
{
    ModelCaption made{
        .text = trace.caption(),
        .note = {trace.madeBy(), trace.doubt(), trace.confidence.value_or(0), trace.confidence.has_value()},
        .alternatives = trace.alternatives};
    const std::vector<Module> layout = trace.layout();
    for (size_t index = 0; const Word& word : trace.words) {
        // Only the text is kept, so a name of several words counts as each of them.
        const size_t parts = singleWords({word.text}).size();
        made.tags.insert(made.tags.end(), parts, word.tag);
        if (index < layout.size()) {
            made.layout.insert(made.layout.end(), parts, layout[index++]);
        }
    }
    std::set<std::string> labels;
    std::ranges::transform(trace.regions, std::inserter(labels, labels.end()), &Region::label);
    labels.erase("");
    made.objects = {labels.begin(), labels.end()};
    return made;
}

std::string PhotoVersion::stampOf(const Path& photo)
{
    std::error_code absent;
    const auto size = std::filesystem::file_size(photo, absent);
    const auto time = std::chrono::file_clock::to_sys(std::filesystem::last_write_time(photo, absent));
    return absent ? ""
                  : std::to_string(size) + "@" +
                        std::to_string(std::chrono::floor<std::chrono::seconds>(time).time_since_epoch().count());
}

PhotoVersion PhotoVersion::of(const Path& photo)
{
    return {stampOf(photo), fingerprintOfPhoto(photo)};
}

std::map<std::string, PhotoRecord> readJournal(const Path& file)
{
    std::map<std::string, PhotoRecord> records;
    readAppendedLines(file, journalFormat, [&](const Json& json) {
        const PhotoRecord record = recordOf(json);
        records[record.name] = record;
    });
    return records;
}

std::vector<PhotoRecord> readJournalBySize(const Path& file, const std::function<bool(const std::string&)>& isWanted)
{
    std::map<std::pair<std::string, std::string>, PhotoRecord> records;
    const auto read = [&](const Json& json) {
        const PhotoRecord record = recordOf(json);
        records[{record.name, record.version.fingerprint}] = record;
    };
    readAppendedLines(file, journalFormat, read, [&](std::string_view line) {
        constexpr std::string_view key = R"("version":")";
        const size_t start = line.find(key);
        const std::string_view rest = start == std::string_view::npos ? "" : line.substr(start + key.size());
        return isWanted(std::string(rest.substr(0, rest.find_first_of("@\""))));
    });
    const auto values = std::views::values(records);
    return {values.begin(), values.end()};
}

void appendToJournal(const Path& file, const std::vector<PhotoRecord>& records)
{
    std::string text;
    for (const PhotoRecord& record : records) {
        text += asAppendedLine(recordToJson(record));
    }
    if (!text.empty()) {
        appendToFile(file, text, forOwnerOnly);
    }
}

void replaceJournal(const Path& file, const std::map<std::string, PhotoRecord>& records)
{
    std::string text;
    for (const auto& [name, record] : records) {
        text += asAppendedLine(recordToJson(record));
    }
    text.empty() ? void(std::filesystem::remove(file)) : writeFileAtomically(file, text, forOwnerOnly);
}

} // namespace cnm::inline folder
