#include "cli/platform.h"

#include "run/cells.h"
#include "train/adapter_fitting.h"

#include <iostream>

namespace cnm::cli {
namespace {

struct Arguments {
    std::string source;
    std::string output;
    std::string model = defaultModelName;
    std::string features;
    std::string targetFeatures;
    PhotoFit onPhotos;
    CaptionFit onCaptions;
};

ExitStatus run(Arguments arguments, const Monitor& monitor)
{
    const Path model = findModel(arguments.model);
    PhotoFit& job = arguments.onPhotos;
    job.target = readModelHeader(model).backbone;
    job.photos = photoAccess(monitor);
    if (arguments.features.empty() && (job.backbone.empty() || job.backbone == job.target)) {
        throw CLI::ValidationError("--backbone",
                                   "name one other than " + job.target + ", which the model reads as it is");
    }
    job.folder = arguments.source;
    job.output = arguments.output.empty() ? ownAdapterFile(job.backbone, job.target) : Path(arguments.output);
    const size_t photos = arguments.features.empty()
                              ? fitOnPhotos(job, monitor)
                              : fitOnCaptions({arguments.source, arguments.features, arguments.targetFeatures, model,
                                               shippedTagger(), arguments.onCaptions.starter,
                                               arguments.onCaptions.epochs, job.output, job.compute, job.photos},
                                              monitor);
    monitor.message(photos < advisedFittingPhotos
                        ? "Fitted on only " + std::to_string(photos) + " photos, where a good adapter takes about " +
                              std::to_string(advisedFittingPhotos)
                        : "Fitted on " + std::to_string(photos) + " photos");
    std::cout << job.output.string() << '\n';
    return Done;
}

} // namespace

Command fitCommand(CLI::App& program)
{
    const auto arguments = std::make_shared<Arguments>();
    CLI::App& parser = *program.add_subcommand("fit", "Fit an adapter, so that a model can read another backbone");
    parser.add_option("PHOTOS", arguments->source, "A folder of a few thousand photos; with --features, a data set")
        ->required();
    CLI::Option* backbone = addBackboneOption(parser, arguments->onPhotos.backbone, "The one to adapt");
    CLI::Option* output =
        parser.add_option("-o,--output", arguments->output, "A file for --adapter; by default it is used from now on");
    parser.add_option("--model", arguments->model, "Whose backbone to adapt to")->capture_default_str();
    CLI::Option* limit = parser.add_option("--limit", arguments->onPhotos.limit, "At most this many photos")
                             ->check(CLI::Range(fewestFittingPhotos, size_t{10'000'000}))
                             ->capture_default_str();
    CLI::Option* features =
        parser.add_option("--features", arguments->features, "Use this cache, and train on the captions too")
            ->needs(output)
            ->excludes(backbone, limit);
    features->needs(
        parser.add_option("--target-features", arguments->targetFeatures, "The cache of the model's backbone")
            ->needs(features));
    parser.add_option("--epochs", arguments->onCaptions.epochs, "Of training on the captions")
        ->check(CLI::Range(0, 1000))
        ->capture_default_str()
        ->needs(features);
    parser.add_flag("--starter", arguments->onCaptions.starter, "Read class scores, which any ImageNet backbone has")
        ->needs(features);
    addDeviceOption(parser, arguments->onPhotos.compute);
    addPrecisionOption(parser, arguments->onPhotos.compute);
    parser.footer("Examples:\n  cnm fit ~/Pictures --backbone densenet201\n"
                  "  cnm fit coco --features resnet50-features --target-features features -o adapter.safetensors");
    return {&parser, [arguments](const Monitor& monitor) { return run(*arguments, monitor); }, true};
}

} // namespace cnm::cli
