#include "metrics/captions/model_comparison.h"

#include "base/files.h"
#include "base/json/json.h"
#include "base/local_memory.h"
#include "base/plural.h"
#include "base/table.h"
#include "metrics/captions/caption_report.h"

#include <algorithm>

namespace cnm::inline metrics {
namespace {

constexpr int comparisonFormat = 1;
constexpr double significanceLevel = 0.05;

std::string inPoints(double raw)
{
    return decimal(100 * raw, 1);
}

std::string inSignedPoints(double raw)
{
    return (raw < 0 ? "" : "+") + inPoints(raw);
}

Difference differenceFromJson(const Json& json)
{
    const Json& interval = json.at("interval");
    return {json.at("difference"),
            interval.is_null() ? std::nullopt : std::optional(Interval{interval.at(0), interval.at(1)}), json.at("p")};
}

} // namespace

ModelComparison::Verdict ModelComparison::verdict() const
{
    if (const Difference& difference = differences.at(metric); difference.p < significanceLevel) {
        return difference.value > 0 ? Verdict::Better : Verdict::Worse;
    }
    return photos.size() < fewestPhotosToTell ? Verdict::TooFewPhotos : Verdict::Unclear;
}

std::string ModelComparison::headline() const
{
    const std::array headlines{"Better than " + rival, "Worse than " + rival, "No clear difference from " + rival,
                               "Too few photos to tell whether it beats " + rival};
    return headlines.at(static_cast<size_t>(verdict()));
}

std::string ModelComparison::explanation() const
{
    const auto& [value, interval, p] = differences.at(metric);
    std::string text = "On " + counted(photos.size(), "photo") + ", it scores " + inPoints(scores.at(metric)) + " " +
                       captionMetrics.at(metric).title + ", and " + rival + " scores " +
                       inPoints(rivalScores.at(metric)) + ".";
    if (interval) {
        text += " Its true lead on such photos is likely between " + inSignedPoints(interval->low) + " and " +
                inSignedPoints(interval->high) + " (95% interval, p = " + decimal(p, 3) + ").";
    }
    if (verdict() == Verdict::Unclear) {
        text += " That may be chance. Four times as many photos would halve that range.";
    } else if (verdict() == Verdict::TooFewPhotos) {
        text +=
            " That may be chance. A comparison takes at least " + std::to_string(fewestPhotosToTell) +
            " captioned photos that the model was not trained on, and several hundred to show a gain of a few points.";
    }
    return text;
}

Json differenceToJson(const Difference& difference)
{
    return {{"difference", difference.value}, {"interval", intervalToJson(difference.interval)}, {"p", difference.p}};
}

Json comparisonToJson(const ModelComparison& comparison)
{
    constexpr std::array verdicts{"better", "worse", "unclear", "too_few_photos"};
    Json json = {{"format", comparisonFormat},
                 {"rival", comparison.rival},
                 {"data", privateName(comparison.data)},
                 {"metric", captionMetrics.at(comparison.metric).key},
                 {"verdict", verdicts.at(static_cast<size_t>(comparison.verdict()))}};
    for (size_t index = 0; index <= comparison.metric; ++index) {
        Json& entry = json["scores"][captionMetrics.at(index).key] = differenceToJson(comparison.differences.at(index));
        entry.update({{"score", comparison.scores.at(index)}, {"rival_score", comparison.rivalScores.at(index)}});
    }
    for (const ComparedPhoto& photo : comparison.photos) {
        json["photos"].push_back({{"name", photo.name},
                                  {"file", privateName(photo.file)},
                                  {"caption", photo.caption},
                                  {"rival_caption", photo.rivalCaption},
                                  {"references", photo.references},
                                  {"gain", photo.gain}});
    }
    return json;
}

ModelComparison readComparison(const Path& file)
{
    const Json json = readJsonFile(file);
    return blamingFile(file, "comparison of two models", [&] {
        requireKnownFormat(file, json.at("format"), comparisonFormat);
        ModelComparison comparison{json.at("rival"), pathOfPrivateName(json.at("data"))};
        comparison.metric = json.at("scores").contains(captionMetrics.at(ciderIndex).key) ? ciderIndex : rougeIndex;
        for (size_t index = 0; index <= comparison.metric; ++index) {
            const Json& entry = json["scores"].at(captionMetrics.at(index).key);
            comparison.scores.at(index) = entry.at("score");
            comparison.rivalScores.at(index) = entry.at("rival_score");
            comparison.differences.at(index) = differenceFromJson(entry);
        }
        for (const Json& photo : json.at("photos")) {
            comparison.photos.push_back({photo.at("name"), pathOfPrivateName(photo.at("file")), photo.at("caption"),
                                         photo.at("rival_caption"), photo.at("references"), photo.at("gain")});
        }
        return comparison;
    });
}

} // namespace cnm::inline metrics
