#include "cli/commands/platform.h"

#include "base/files.h"
#include "base/json/json.h"
#include "base/resources.h"
#include "experiment/recipe_files.h"
#include "experiment/run_progress.h"
#include "train/evaluation/rival.h"
#include "train/loop/trainer.h"

#include <iostream>

namespace cnm::cli {
namespace {

struct TrainArguments {
    DataSource data;
    std::string features;
    std::string output;
    std::string base;
    std::string name;
    RecipeChoice choice;
    ComputeChoice compute;
};

Recipe recipeFor(const TrainArguments& arguments)
{
    RecipeChoice choice = arguments.choice;
    if (choice.recipe.empty() && choice.variant.empty() && choice.captionsPerImage == 0) {
        if (auto begun = recipeOfRun(arguments.output)) {
            begun->model.attention = choice.attention.empty() ? begun->model.attention : choice.attention;
            choice.changes.applyTo(begun->training);
            return *begun;
        }
    }
    if (choice.recipe.empty()) {
        choice.recipe = usualRecipeName(!arguments.base.empty(), !choice.variant.empty());
    }
    return chooseRecipe(choice);
}

/// Says whether fine-tuning helped, and leaves the figures for the Train page.
void compareWithStart(const TrainingJob& job, const Monitor& monitor)
{
    const Path start = job.output / startFolderName / modelFileName;
    if (!std::filesystem::exists(start)) {
        return;
    }
    const RunProgress progress = readRunProgress(job.output);
    if (progress.watchedPhotos == 0) {
        monitor.message("No photos were held out, so it is not known whether this model is better than its start. "
                        "cnm evaluate --against compares the two on other photos.");
        return;
    }
    if (const CurvePoint* best = bestPointOf(progress.curve)) {
        monitor.message("The model of step " + std::to_string(best->step) + " of " +
                        std::to_string(progress.totalSteps) +
                        " is kept, since its loss on the held-out photos was lowest.");
    }
    EvaluationJob trial{.model = job.output / modelFileName,
                        .data = job.data,
                        .features = job.features,
                        .tagger = job.tagger,
                        .split = Split::Dev};
    trial.compute = job.compute;
    trial.photos = job.photos;
    const Monitor quiet{.progress = monitor.progress, .stop = monitor.stop};
    const ModelComparison comparison = compareWithRival(evaluate(trial, quiet), trial, start, quiet);
    writeFileAtomically(job.output / comparisonFileName, toText(comparisonToJson(comparison), 2) + "\n");
    monitor.message(comparison.headline() + ". " + comparison.explanation());
}

ExitStatus run(const TrainArguments& arguments, const Monitor& monitor)
{
    TrainingJob job{arguments.data,  arguments.features,   arguments.output,
                    shippedTagger(), recipeFor(arguments), arguments.compute};
    job.attention = arguments.choice.attention;
    job.photos = photoAccess(monitor);
    if (!arguments.base.empty()) {
        job.base = findModel(arguments.base);
    }
    if (!arguments.name.empty()) {
        job.recipe.model.name = arguments.name;
    }
    trainModel(job, monitor);
    compareWithStart(job, monitor);
    std::cout << (job.output / modelFileName).string() << '\n';
    return Done;
}

} // namespace

Command trainCommand(CLI::App& program)
{
    const auto arguments = std::make_shared<TrainArguments>();
    CLI::App& parser = *program.add_subcommand("train", "Train or fine-tune a model; resumes by itself");
    addDataOption(parser, arguments->data);
    addFeaturesOption(parser, arguments->features);
    parser.add_option("-o,--output", arguments->output, "The run's folder, which becomes the model")->required();
    parser.add_option(
        "--recipe", arguments->choice.recipe,
        "cnm (the shipped model's), laptop, paper, classical, fine-tune, another in docs/training.md, or a file");
    addAttentionOption(parser, arguments->choice.attention, "In place of the recipe's, or that of the --from model");
    CLI::Option* variant = parser.add_option("--variant", arguments->choice.variant,
                                             "One of the paper's, such as Col/S+L or CNM#3, laid over the recipe");
    variant->each([](const std::string& name) {
        try {
            describeVariant(name);
        } catch (const Error& error) {
            throw CLI::ValidationError(error.what());
        }
    });
    parser.add_option("--captions-per-image", arguments->choice.captionsPerImage, "Train on only this many")
        ->check(CLI::Range(1, 100));
    parser.add_option("--from", arguments->base, "Fine-tune this model, and teach it the data's new words")
        ->excludes(variant);
    RecipeChanges& changes = arguments->choice.changes;
    parser.add_option("--epochs", changes.epochs, "In place of the recipe's")->check(CLI::Range(1, 10'000));
    parser.add_option("--learning-rate", changes.learningRate, "In place of the recipe's")
        ->check(CLI::Range(1e-8, 1.0));
    parser.add_option("--seed", changes.seed, "In place of the recipe's")->check(CLI::Range(0, 1'000'000'000));
    parser.add_option("--name", arguments->name, "The model's name in traces");
    addDeviceOption(parser, arguments->compute);
    parser.footer("Examples:\n  cnm train coco --features features --variant Col/H+L -o col-h-l\n"
                  "  cnm train my-photos --features my-features --from cnm -o my-model");
    return {&parser, [arguments](const Monitor& monitor) { return run(*arguments, monitor); }, true};
}

} // namespace cnm::cli
