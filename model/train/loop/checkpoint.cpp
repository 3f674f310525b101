#include "train/loop/checkpoint.h"

#include "base/files.h"
#include "base/json/settings.h"

namespace cnm::inline train {
namespace {

constexpr int checkpointFormat = 5;

/// A setting that the stored recipe lacks came with a later version, and had its default then.
bool agrees(const Json& stored, const Json& current)
{
    Json began = settingsToJson(Recipe());
    began.merge_patch(stored);
    Json now = settingsToJson(Recipe());
    now.merge_patch(current);
    if (!stored.contains("self_critical")) {
        now["self_critical"] = began["self_critical"];
    }
    return began == now;
}

Json sumsToJson(const LossSums& sums)
{
    return {{"language_loss", sums.language},
            {"linguistic_loss", sums.linguistic},
            {"tokens", sums.tokens},
            {"reward", sums.reward},
            {"rewarded_photos", sums.rewardedPhotos}};
}

LossSums sumsFromJson(const Json& json)
{
    return {json.at("language_loss"), json.at("linguistic_loss"), json.at("tokens"), json.value("reward", 0.0),
            json.value("rewarded_photos", 0.0)};
}

template <typename Function>
auto withRecord(const TensorFile& file, const Function& use)
{
    const Json json = parseJson(file.metadata("checkpoint"), file.path());
    return blamingFile(file.path(), "checkpoint", [&] {
        requireKnownFormat(file.path(), json.at("format"), checkpointFormat);
        return use(json);
    });
}

} // namespace

void saveCheckpoint(const Path& file, const RunIdentity& identity, const Model& model, const Optimiser& optimiser,
                    const RunPosition& position)
{
    NamedTensors tensors = model.parameters();
    tensors.merge(optimiser.state());
    Json record = {{"format", checkpointFormat},
                   {"recipe", Json::parse(identity.recipe)},
                   {"data", identity.data},
                   {"data_digest", identity.dataDigest},
                   {"step", position.step},
                   {"history", position.history},
                   {"curve", curveToJson(position.curve)},
                   {"since_curve_point", sumsToJson(position.sinceCurvePoint)}};
    record.update(sumsToJson(position.ofEpoch));
    Metadata metadata = model.metadata();
    metadata["checkpoint"] = toText(record);
    writeTensorFile(file, tensors, metadata);
}

RunPosition resumeFrom(const TensorFile& file, const RunIdentity& identity, const Model& model, Optimiser& optimiser)
{
    return withRecord(file, [&](const Json& json) {
        if (!agrees(json.at("recipe"), Json::parse(identity.recipe))) {
            throw FileError(
                file.path(),
                "this run began with another recipe, so leave the recipe out to continue it, or choose another folder");
        }
        if (json.at("data") != identity.data) {
            throw FileError(file.path(), "this run began on other data (" + json.at("data").get<std::string>() +
                                             ", now " + identity.data + "), so restore that or choose another folder");
        }
        // An older checkpoint has only the counts.
        if (json.value("data_digest", identity.dataDigest) != identity.dataDigest) {
            throw FileError(file.path(),
                            "this run began on other data: its captions, boxes or features have changed since, "
                            "so restore them or choose another folder");
        }
        const at::NoGradGuard noGradients;
        for (const auto& [name, tensor] : model.parameters()) {
            tensor.copy_(file.tensor(name, tensor.sizes()));
        }
        optimiser.restore(file);
        RunPosition position{.step = json.at("step"), .ofEpoch = sumsFromJson(json), .history = json.at("history")};
        if (json.contains("curve")) {
            position.sinceCurvePoint = sumsFromJson(json.at("since_curve_point"));
            position.curve = curveFromJson(json["curve"]);
        }
        return position;
    });
}

Recipe recipeOf(const TensorFile& file)
{
    return withRecord(file, [&](const Json& json) {
        Recipe recipe;
        readSettings(json.at("recipe"), file.path(), recipe);
        readSettings(parseJson(file.metadata("model"), file.path()).at("settings"), file.path(), recipe.model);
        return recipe;
    });
}

} // namespace cnm::inline train
