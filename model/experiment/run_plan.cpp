#include "experiment/run_plan.h"

#include "base/files.h"
#include "base/json/settings.h"
#include "base/local_memory.h"
#include "experiment/run_progress.h"
#include "spec/model_choice.h"

namespace cnm::inline experiment {
namespace {

constexpr int planFormat = 1;
constexpr const char* planFileName = "plan.json";

std::array<std::string*, 4> pathsIn(RunPlan& plan)
{
    return {&plan.data, &plan.features, &plan.base, &plan.recipe};
}

} // namespace

void writeRunPlan(const Path& folder, RunPlan plan)
{
    for (std::string* path : pathsIn(plan)) { // The folder becomes the model, which may be passed on.
        *path = Path(*path).is_absolute() ? privateName(*path) : *path;
    }
    writeFileAtomically(folder / planFileName,
                        toText({{"format", planFormat}, {"plan", settingsToJson(plan)}}, 2) + "\n");
}

std::optional<RunPlan> readRunPlan(const Path& folder)
{
    const Path file = folder / planFileName;
    if (!std::filesystem::exists(file)) {
        return std::nullopt;
    }
    const Json json = readJsonFile(file);
    return blamingFile(file, "plan of a run", [&] {
        requireKnownFormat(file, json.at("format"), planFormat);
        RunPlan plan;
        readSettings(json.at("plan"), file, plan);
        for (std::string* path : pathsIn(plan)) {
            *path = pathOfPrivateName(*path);
        }
        return plan;
    });
}

std::vector<std::vector<std::string>> commandsOf(const RunPlan& plan, const Path& folder)
{
    const auto add = [](std::vector<std::string>& command, const char* flag, const std::string& value) {
        if (!value.empty()) {
            command.insert(command.end(), {flag, value});
        }
    };
    const auto unlessZero = [](int count) { return count > 0 ? std::to_string(count) : ""; };
    std::vector<std::string> train{"train", plan.data, "--features", plan.features, "--output", folder};
    std::vector<std::string> features{"features", plan.data, "--output", plan.features, "--split", "train,dev"};
    add(features, "--limit", unlessZero(plan.photoLimit));
    if (plan.withModelCaptions) {
        train.emplace_back("--model-captions");
        features.emplace_back("--model-captions");
    }
    // A checkpoint has its own recipe and weights, and more features would make it another run.
    const bool hasBegun = std::filesystem::exists(folder / checkpointFileName);
    if (!hasBegun) {
        add(train, "--name", plan.name);
        add(train, "--from", plan.base);
        add(train, "--variant", plan.variant);
        add(train, "--recipe", plan.recipe);
        add(train, "--captions-per-image", unlessZero(plan.captionsPerImage));
    }
    // Ours lie in the user's cache, which may have been emptied since.
    if (!plan.makesFeatures || (hasBegun && std::filesystem::exists(plan.features))) {
        return {train};
    }
    if (hasBegun || !plan.base.empty()) {
        add(features, "--backbone",
            readModelHeader(hasBegun ? folder / checkpointFileName : findModel(plan.base)).backbone);
    }
    return {features, train};
}

} // namespace cnm::inline experiment
