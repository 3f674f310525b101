#include "cli/commands.h"

#include "base/resources.h"
#include "train/trainer.h"

#include <iostream>

namespace cnm::cli {

Command trainCommand(CLI::App& program)
{
    struct Arguments {
        std::string data;
        std::string features;
        std::string recipe = (resourceFolder() / "recipes" / "cnm.json").string();
        std::string output;
        ComputeChoice compute;
    };
    const auto arguments = std::make_shared<Arguments>();
    CLI::App& parser = *program.add_subcommand("train", "Train a model; resumes by itself");
    addDataOption(parser, arguments->data);
    parser.add_option("--features", arguments->features, "The cache from cnm features")->required();
    parser.add_option("--recipe", arguments->recipe, "A recipe file; by default the shipped model's");
    parser.add_option("-o,--output", arguments->output, "The run's folder, which becomes the model")->required();
    addDeviceOption(parser, arguments->compute);
    parser.footer("Example:\n  cnm train coco --features features --recipe my-recipe.json -o my-model");

    const auto run = [arguments](const Monitor& monitor) {
        train({arguments->data, arguments->features, arguments->output, shippedTagger(), readRecipe(arguments->recipe),
               arguments->compute},
              monitor);
        std::cout << (Path(arguments->output) / modelFileName).string() << '\n';
        return Done;
    };
    return {&parser, run, true};
}

} // namespace cnm::cli
