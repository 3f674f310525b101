#include "experiment/run_progress.h"

#include "base/files.h"
#include "base/json/json.h"
#include "base/local_memory.h"

#include <algorithm>

namespace cnm::inline experiment {
namespace {

constexpr int progressFormat = 1;

} // namespace

const CurvePoint* bestPointOf(const std::vector<CurvePoint>& curve)
{
    const CurvePoint* best = nullptr;
    for (const CurvePoint& point : curve) {
        if (point.step > 0 && point.heldOutLoss && (best == nullptr || point.heldOutLoss <= best->heldOutLoss)) {
            best = &point;
        }
    }
    return best;
}

Json curveToJson(const std::vector<CurvePoint>& curve)
{
    Json points = Json::array();
    for (const CurvePoint& point : curve) {
        Json json = {{"step", point.step}, {"language_loss", point.languageLoss}};
        if (point.linguisticLoss) {
            json["linguistic_loss"] = *point.linguisticLoss;
        }
        if (point.ciderD) {
            json["cider_d"] = *point.ciderD;
        }
        if (point.heldOutLoss) {
            json["held_out_loss"] = *point.heldOutLoss;
        }
        json["captions"] = point.captions;
        points.push_back(json);
    }
    return points;
}

std::vector<CurvePoint> curveFromJson(const Json& json)
{
    std::vector<CurvePoint> curve;
    for (const Json& point : json) {
        const auto ifThere = [&](const char* key) {
            return point.contains(key) ? std::optional(point[key].get<double>()) : std::nullopt;
        };
        curve.push_back({point.at("step"), point.at("language_loss"), ifThere("linguistic_loss"), ifThere("cider_d"),
                         point.at("captions"), ifThere("held_out_loss")});
    }
    return curve;
}

void writeRunProgress(const Path& folder, const RunProgress& progress)
{
    Json samples = Json::array();
    for (const SamplePhoto& sample : progress.samples) {
        samples.push_back({{"photo", privateName(sample.photo)}, {"reference", sample.reference}});
    }
    Json photos = Json::array();
    std::ranges::transform(progress.trainingPhotos, std::back_inserter(photos), privateName);
    writeFileAtomically(folder / progressFileName, toText({{"format", progressFormat},
                                                           {"model", progress.model},
                                                           {"total_steps", progress.totalSteps},
                                                           {"watched_photos", progress.watchedPhotos},
                                                           {"samples", samples},
                                                           {"training_photos", photos},
                                                           {"curve", curveToJson(progress.curve)}}) +
                                                       "\n");
}

RunProgress readRunProgress(const Path& folder)
{
    const Path file = folder / progressFileName;
    const Json json = readJsonFile(file);
    return blamingFile(file, "progress file", [&] {
        requireKnownFormat(file, json.at("format"), progressFormat);
        RunProgress progress{
            json.at("model"), json.at("total_steps"), json.at("watched_photos"), {}, curveFromJson(json.at("curve"))};
        for (const Json& sample : json.at("samples")) {
            progress.samples.push_back({pathOfPrivateName(sample.at("photo")), sample.at("reference")});
        }
        for (const Json& photo : json.value("training_photos", Json::array())) {
            progress.trainingPhotos.push_back(pathOfPrivateName(photo));
        }
        return progress;
    });
}

} // namespace cnm::inline experiment
