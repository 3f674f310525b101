#include "train/sweeps/reproduction.h"

#include "base/files.h"
#include "base/json/settings.h"
#include "base/resources.h"
#include "experiment/recipe_files.h"
#include "experiment/run_lock.h"
#include "features/feature_cache.h"
#include "train/loop/trainer.h"

namespace cnm::inline train {
namespace {

constexpr int scoresFormat = 1;
constexpr const char* scoresFileName = "scores.json";

Json scoresIn(const Path& folder)
{
    const Path file = folder / scoresFileName;
    if (!std::filesystem::exists(file)) {
        return {};
    }
    Json scores = readJsonFile(file);
    blamingFile(file, "scores file", [&] { requireKnownFormat(file, scores.at("format"), scoresFormat); });
    return scores;
}

/// What the scores of a folder must have been measured under to stand.
Json termsOf(const Reproduction& reproduction, const Recipe& recipe)
{
    return {{"split", splitName(reproduction.split)},
            {"jars", reproduction.jars.empty() ? "" : "given"},
            {"self_critical", recipe.selfCritical.epochs > 0},
            {"recipe", trainingIdentity(recipe)},
            {"data", digestOfSplits(reproduction.data, reproduction.split)}};
}

void score(const Reproduction& reproduction, const Path& folder, const Json& terms, const Monitor& monitor)
{
    const Evaluation evaluation = evaluate({.model = folder / modelFileName,
                                            .data = reproduction.data,
                                            .features = reproduction.features,
                                            .tagger = reproduction.tagger,
                                            .split = reproduction.split,
                                            .compute = reproduction.compute,
                                            .jars = reproduction.jars},
                                           monitor);
    // Ctrl-C ends the jars too, and that must not be stored as their failure.
    throwIfStopped(monitor.stop);
    writeResults(folder / "results.json", evaluation.captions);
    Json scores = {{"format", scoresFormat}, {"terms", terms}};
    scores.update(evaluationToJson(evaluation));
    for (Json& reason : scores["not_run"]) {
        if (reason.get<std::string>().find('/') != std::string::npos) { // A model's folder may be passed on.
            reason = "its jar is missing or has failed, and cnm evaluate says more";
        }
    }
    writeFileAtomically(folder / scoresFileName, toText(scores, 2) + "\n");
}

} // namespace

void reproduce(const Reproduction& reproduction, const PaperJob& job, const Monitor& monitor)
{
    const Path folder = reproduction.output / folderNameOf(job.name());
    const Recipe recipe = chooseRecipe({reproduction.recipe, job.variant, job.captionsPerImage});
    const Json terms = termsOf(reproduction, recipe);
    if (Json scores = scoresIn(folder); scores.contains("terms")) {
        // Scores that the jars gave are not given up for ones without.
        if (reproduction.jars.empty() || !scores["terms"].value("jars", "").empty()) {
            scores["terms"]["jars"] = terms["jars"];
        }
        scores["terms"].emplace("data", Json(terms["data"])); // Older scores do not say.
        // Settings that came with a later version had their defaults then.
        Recipe scored;
        readSettings(parseJson(scores["terms"].value("recipe", "{}"), folder / scoresFileName), folder / scoresFileName,
                     scored);
        scores["terms"]["recipe"] = trainingIdentity(scored);
        if (scores["terms"] == terms) {
            return;
        }
    }
    // Days of training must not end in finding nothing to score on.
    FeatureCache::require(reproduction.features / splitName(reproduction.split));
    trainModel({reproduction.data, reproduction.features, folder, reproduction.tagger, recipe, reproduction.compute},
               monitor);
    const RunLock lock(folder);
    if (std::filesystem::exists(folder / crossEntropyFolderName / modelFileName)) {
        score(reproduction, folder / crossEntropyFolderName, terms, monitor);
    }
    score(reproduction, folder, terms, monitor);
}

Json reproducedScores(const Path& output, const PaperJob& job, bool beforeSelfCritical)
{
    const Path folder = output / folderNameOf(job.name());
    const Path earlier = folder / crossEntropyFolderName;
    return scoresIn(beforeSelfCritical && std::filesystem::exists(earlier) ? earlier : folder);
}

} // namespace cnm::inline train
