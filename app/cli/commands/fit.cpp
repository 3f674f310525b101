#include "cli/commands/platform.h"

#include "base/table.h"
#include "spec/model_choice.h"
#include "train/adapters/adapter_fitting.h"

#include <iostream>

namespace cnm::cli {
namespace {

struct FitArguments {
    std::string source;
    std::string output;
    std::string model = defaultModelName;
    std::string features;
    std::string targetFeatures;
    PhotoFitJob onPhotos;
    CacheFitJob onCaches;
    bool overwrites = false;
};

std::string describeFit(const FittedAdapter& adapter)
{
    const std::string count = std::to_string(adapter.photos);
    return adapter.photos < advisedFittingPhotos
               ? "Fitted on only " + count + " photos, where a good adapter takes about " +
                     std::to_string(advisedFittingPhotos) + "."
               : "Fitted on " + count + " photos.";
}

std::string describeTrial(const FittedAdapter& adapter, AdapterKind inUse)
{
    const auto percent = [](double share) { return decimal(100 * share, 1) + "%"; };
    const std::map<AdapterKind, std::string> names{{AdapterKind::Own, "your earlier adapter"},
                                                   {AdapterKind::Shipped, "the shipped adapter"},
                                                   {AdapterKind::Starter, "the starter adapter"}};
    const AdapterComparison& own = adapter.onHeldOut;
    return " On " + std::to_string(own.photos) +
           " other photos of the folder, the words that the model writes with its own backbone get a probability of " +
           percent(own.fitted) + " through it, against " + percent(own.inUse) + " through " + names.at(inUse) +
           (own.isClear ? "" : ", which may be chance") + ". On the example photos it is " +
           percent(adapter.onExamples.fitted) + " against " + percent(adapter.onExamples.inUse) + ".";
}

ExitStatus fitCached(FitArguments arguments, const OutputFile& output, const Monitor& monitor)
{
    CacheFitJob& job = arguments.onCaches;
    job.data.path = arguments.source;
    job.features = arguments.features;
    job.targetFeatures = arguments.targetFeatures;
    job.model = findModel(arguments.model);
    job.compute = arguments.onPhotos.compute;
    job.photos = photoAccess(monitor);
    const FittedAdapter adapter = fitOnCaches(job, monitor);
    output.save(adapter.save);
    monitor.message(describeFit(adapter));
    std::cout << output.path().string() << '\n';
    return Done;
}

ExitStatus run(FitArguments arguments, const Monitor& monitor)
{
    const auto output = outputIfNamed(arguments.output, "adapter", arguments.overwrites);
    if (output && !arguments.features.empty()) {
        return fitCached(arguments, *output, monitor);
    }
    PhotoFitJob& job = arguments.onPhotos;
    job.model = findModel(arguments.model);
    const std::string target = readModelHeader(job.model).backbone;
    if (job.backbone.empty() || job.backbone == target) {
        throw CLI::ValidationError("--backbone", "name one other than " + target + ", which the model reads as it is");
    }
    job.folder = arguments.source;
    job.photos = photoAccess(monitor);
    AdapterFile inUse;
    try {
        inUse = findAdapter(job.backbone, target);
    } catch (const NoSuchCell&) {
        monitor.message("There is no other adapter from " + job.backbone + " to " + target + " to measure it against.");
    }
    job.inUse = inUse.file;
    const FittedAdapter adapter = fitOnPhotos(job, monitor);
    std::string verdict =
        describeFit(adapter) + (adapter.onHeldOut.photos == 0 ? "" : describeTrial(adapter, inUse.kind));
    Path file = output ? output->path() : ownAdapterFile(job.backbone, target);
    if (output) {
        output->save(adapter.save);
    } else {
        const bool isUsed = inUse.file.empty() || adapter.isBetter();
        adapter.save(isUsed ? file : file.replace_extension(".unused.safetensors"));
        verdict += isUsed ? " This backbone uses it from now on." : " It is not clearly better, so it is not used.";
    }
    monitor.message(verdict);
    std::cout << file.string() << '\n';
    return Done;
}

} // namespace

Command fitCommand(CLI::App& program)
{
    const auto arguments = std::make_shared<FitArguments>();
    CLI::App& parser = *program.add_subcommand("fit", "Fit an adapter, so that a model can read another backbone");
    parser.add_option("PHOTOS", arguments->source, "A folder of a few thousand photos; with --features, a data set")
        ->required();
    CLI::Option* backbone = addBackboneOption(parser, arguments->onPhotos.backbone, "The one to adapt");
    CLI::Option* output =
        parser.add_option("-o,--output", arguments->output,
                          "A file for --adapter; without one, it is used from now on if it measures better");
    parser.add_option("--model", arguments->model, "Whose backbone to adapt to")->capture_default_str();
    CLI::Option* limit = parser.add_option("--limit", arguments->onPhotos.limit, "At most this many photos")
                             ->check(CLI::Range(fewestFittingPhotos, size_t{10'000'000}))
                             ->capture_default_str();
    CLI::Option* features =
        parser.add_option("--features", arguments->features, "Use this cache of the backbone to adapt")
            ->needs(output)
            ->excludes(backbone, limit);
    features->needs(
        parser.add_option("--target-features", arguments->targetFeatures, "The cache of the model's backbone")
            ->needs(features));
    parser.add_option("--epochs", arguments->onCaches.epochs, "Passes over the photos")
        ->check(CLI::Range(1, 1000))
        ->capture_default_str()
        ->needs(features);
    parser.add_flag("--starter", arguments->onCaches.starter, "Read class scores, which any ImageNet backbone has")
        ->needs(features);
    addModelCaptionsOption(parser, arguments->onCaches.data)->needs(features);
    addOverwriteOption(parser, arguments->overwrites);
    addDeviceOption(parser, arguments->onPhotos.compute);
    addPrecisionOption(parser, arguments->onPhotos.compute);
    parser.footer("Examples:\n  cnm fit ~/Pictures --backbone densenet201\n"
                  "  cnm fit coco --features resnet50-features --target-features features -o adapter.safetensors");
    return {&parser, [arguments](const Monitor& monitor) { return run(*arguments, monitor); }, true};
}

} // namespace cnm::cli
