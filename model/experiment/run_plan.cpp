#include "experiment/run_plan.h"

#include "base/files.h"
#include "base/hash.h"
#include "base/json/settings.h"
#include "base/local_memory.h"
#include "base/resources.h"
#include "experiment/run_progress.h"
#include "spec/model_choice.h"

namespace cnm::inline experiment {
namespace {

constexpr int planFormat = 1;
constexpr int mostOtherPhotos = 1000;
constexpr const char* planFileName = "plan.json";

std::array<std::string*, 5> pathsIn(RunPlan& plan)
{
    return {&plan.data, &plan.features, &plan.base, &plan.recipe, &plan.photos};
}

void addOption(std::vector<std::string>& command, const char* flag, const std::string& value)
{
    if (!value.empty()) {
        command.insert(command.end(), {flag, value});
    }
}

std::string unlessZero(auto number)
{
    return number > 0 ? toText(number) : "";
}

std::vector<std::string> commandOnData(const char* name, const RunPlan& plan, const std::vector<std::string>& options)
{
    std::vector<std::string> command{name, plan.data};
    command.insert(command.end(), options.begin(), options.end());
    addOption(command, "--photos", plan.photos);
    if (plan.withModelCaptions) {
        command.emplace_back("--model-captions");
    }
    return command;
}

/// `model` is the one that is to read them; empty for a new one.
std::vector<std::string> featuresCommand(const RunPlan& plan, const char* splits, const Path& model)
{
    auto command = commandOnData(
        "features", plan,
        {"--output", plan.features, "--split", splits, "--hold-out", std::to_string(plan.heldOutPercent)});
    addOption(command, "--limit", unlessZero(plan.photoLimit));
    addOption(command, "--backbone", model.empty() ? "" : readModelHeader(model).backbone);
    return command;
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

Commands commandsOf(const RunPlan& plan, const Path& folder)
{
    auto train = commandOnData("train", plan, {"--features", plan.features, "--output", folder});
    // A checkpoint has its own recipe and weights, and more features would make it another run.
    if (const Path checkpoint = folder / checkpointFileName; std::filesystem::exists(checkpoint)) {
        // Ours lie in the user's cache, which may have been emptied since.
        return !plan.makesFeatures || std::filesystem::exists(Path(plan.features) / "train")
                   ? Commands{train}
                   : Commands{featuresCommand(plan, "train,dev", checkpoint), train};
    }
    addOption(train, "--name", plan.name);
    addOption(train, "--from", plan.base);
    addOption(train, "--variant", plan.variant);
    addOption(train, "--recipe", plan.recipe);
    addOption(train, "--captions-per-image", unlessZero(plan.captionsPerImage));
    addOption(train, "--attention", plan.attention);
    addOption(train, "--epochs", unlessZero(plan.epochs));
    addOption(train, "--learning-rate", unlessZero(plan.learningRate));
    addOption(train, "--seed", unlessZero(plan.seed));
    if (!plan.makesFeatures) {
        return {train};
    }
    return {featuresCommand(plan, "train,dev", plan.base.empty() ? Path() : findModel(plan.base)), train};
}

Path usualFeatureCache(const RunPlan& plan, const std::string& backbone)
{
    // Another limit gets its own, or it would change a paused run's data.
    const Json terms = {plan.data, plan.photos, backbone, plan.withModelCaptions, plan.photoLimit, plan.heldOutPercent};
    return userCacheFolder() / "features" / std::to_string(checksum(toText(terms)));
}

RunPlan planOfOtherPhotos(const Path& data, const Path& model)
{
    RunPlan plan{.data = data, .photoLimit = mostOtherPhotos, .heldOutPercent = 100};
    plan.features = usualFeatureCache(plan, readModelHeader(model).backbone);
    return plan;
}

Commands commandsToCompare(const RunPlan& plan, const Path& model, const Path& rival, const Path& file)
{
    const auto evaluate = commandOnData("evaluate", plan,
                                        {"--features", plan.features, "--split", "dev", "--model", model, "--against",
                                         rival, "--comparison", file, "--overwrite"});
    return plan.makesFeatures ? Commands{featuresCommand(plan, "dev", model), evaluate} : Commands{evaluate};
}

} // namespace cnm::inline experiment
