#include "folder/journal.h"

#include "base/files.h"
#include "base/json.h"
#include "text/tokeniser.h"

#include <QByteArray>

#include <cmath>
#include <set>

namespace cnm {
namespace {

constexpr int journalFormat = 1;
constexpr std::uintmax_t maxJournalBytes = 2ULL << 30;

Json recordToJson(const PhotoRecord& record)
{
    const ModelCaption& model = record.model;
    // Percent-encoded, since a file's name need not be UTF-8.
    Json json{{"format", journalFormat},
              {"name", QByteArray::fromStdString(record.name).toPercentEncoding("/ ").toStdString()},
              {"version", record.version},
              {"caption", model.text},
              {"confidence", model.confidence},
              {"tags", model.tags},
              {"layout", layoutLetters(model.layout)},
              {"objects", model.objects},
              {"alternatives", model.alternatives},
              {"sidecars", record.sidecars},
              {"wrote_sidecars", record.wroteSidecar}};
    if (record.corrected) {
        json["corrected"] = *record.corrected;
    }
    return json;
}

PhotoRecord recordOf(const Json& json)
{
    const std::string layout = json.at("layout");
    return {QByteArray::fromPercentEncoding(QByteArray::fromStdString(json.at("name"))).toStdString(),
            json.at("version"),
            {json.at("caption"), json.at("confidence"), json.at("tags"),
             layout.empty() ? std::vector<Module>() : parseModules(layout), json.at("objects"),
             json.at("alternatives")},
            json.contains("corrected") ? std::optional(json["corrected"].get<std::string>()) : std::nullopt,
            json.at("sidecars"),
            json.at("wrote_sidecars")};
}

} // namespace

ModelCaption ModelCaption::of(const Trace& trace)
{
    ModelCaption made{.text = trace.caption(), .layout = trace.layout()};
    double sum = 0;
    int count = 0;
    for (const Word& word : trace.words) {
        made.tags.push_back(word.tag);
        sum += word.forced ? 0 : std::log(std::max(word.probability, 1e-30F));
        count += word.forced ? 0 : 1;
    }
    made.confidence = static_cast<float>(std::exp(sum / std::max(count, 1)));
    std::set<std::string> labels;
    std::ranges::transform(trace.regions, std::inserter(labels, labels.end()), &Region::label);
    labels.erase("");
    made.objects = {labels.begin(), labels.end()};
    for (const int ending : trace.beam.endings()) {
        made.alternatives.push_back(joinWords(trace.beam.wordsTo(ending)));
    }
    return made;
}

std::string versionOfPhoto(const Path& photo)
{
    std::error_code absent;
    const auto size = std::filesystem::file_size(photo, absent);
    const auto time = std::chrono::file_clock::to_sys(std::filesystem::last_write_time(photo, absent));
    return absent ? ""
                  : std::to_string(size) + "@" +
                        std::to_string(std::chrono::floor<std::chrono::seconds>(time).time_since_epoch().count());
}

std::map<std::string, PhotoRecord> readJournal(const Path& file)
{
    std::map<std::string, PhotoRecord> records;
    if (std::error_code ignored; !std::filesystem::exists(file, ignored)) {
        return records;
    }
    for (const std::string& line : splitLines(readFile(file, maxJournalBytes))) {
        Json json;
        try {
            json = line.empty() ? Json() : parseJson(line, file);
        } catch (const FileError&) {
            continue; // What an interrupted append left.
        }
        if (!json.is_null()) {
            interpreting(file, "list of captions", [&] {
                requireKnownFormat(file, json.at("format"), journalFormat);
                const PhotoRecord record = recordOf(json);
                records[record.name] = record;
            });
        }
    }
    return records;
}

void appendToJournal(const Path& file, const std::vector<PhotoRecord>& records)
{
    std::string text;
    for (const PhotoRecord& record : records) {
        text += "\n" + toText(recordToJson(record)); // The break comes first, to end a line that was cut short.
    }
    appendToFile(file, text);
}

} // namespace cnm
