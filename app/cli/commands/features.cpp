#include "cli/commands/platform.h"
#include "data/held_out.h"
#include "features/feature_extraction.h"
#include "features/import/feature_import.h"
#include "spec/architecture.h"

#include <iostream>

namespace cnm::cli {
namespace {

struct FeaturesArguments {
    DataSource data;
    std::string cache;
    std::string backbone;
    std::string boxesFrom;
    std::vector<Split> splits;
    std::vector<std::string> objects;
    std::vector<std::string> attributes;
    std::optional<int> heldOutPercent;
    FeatureJob job;
};

/// Of several splits, those that the data has.
std::vector<Split> presentSplits(const FeaturesArguments& arguments, const Monitor& monitor)
{
    std::vector<Split> splits = arguments.splits;
    std::erase_if(splits, [&](Split split) {
        try {
            return split != Split::Train && splits.size() > 1 &&
                   readDataSet(arguments.data, split, Boxes::Skip).images.empty();
        } catch (const NoSuchSplit&) {
            monitor.message(arguments.data.path.string() + " has no " + splitName(split) + " split");
            return true;
        }
    });
    return splits.empty() ? arguments.splits : splits;
}

ExitStatus run(FeaturesArguments arguments, const Monitor& monitor)
{
    if (!arguments.boxesFrom.empty()) {
        arguments.heldOutPercent = splitAsCache({}, arguments.boxesFrom).heldOutPercent;
    }
    arguments.data = settleHeldOut(arguments.data, arguments.cache, arguments.heldOutPercent);
    const std::vector<Split> splits = presentSplits(arguments, monitor);
    const auto start = [&](const FeatureReport& report, Split split) -> std::ostream& {
        return std::cout << report.cached << " photos are cached in "
                         << (Path(arguments.cache) / splitName(split)).string() << "; " << report.absent;
    };
    if (!arguments.objects.empty()) {
        const ImportJob job{arguments.data,
                            arguments.cache,
                            splits,
                            {arguments.objects.begin(), arguments.objects.end()},
                            {arguments.attributes.begin(), arguments.attributes.end()},
                            arguments.job.limit};
        for (size_t index = 0; const FeatureReport& report : importFeatures(job, monitor)) {
            start(report, splits[index++]) << " images have no features to import\n";
        }
        return Done;
    }
    FeatureJob& job = arguments.job;
    job.data = arguments.data;
    job.cache = arguments.cache;
    job.backbone = arguments.backbone.empty() ? backboneOfCache(job.cache) : arguments.backbone;
    job.boxesFrom = arguments.boxesFrom;
    job.photos = photoAccess(monitor);
    job.photos.require();
    size_t unreadable = 0;
    for (const Split split : splits) {
        job.split = split;
        const FeatureReport report = extractFeatures(job, monitor);
        start(report, split) << " images have no photo, " << report.unreadable << " photos are unreadable\n"
                             << std::flush;
        unreadable += report.unreadable;
    }
    return unreadable == 0 ? Done : InputFailed;
}

} // namespace

Command featuresCommand(CLI::App& program)
{
    const auto arguments = std::make_shared<FeaturesArguments>();
    CLI::App& parser =
        *program.add_subcommand("features", "Cache the region features of a data set; resumes by itself");
    addDataOption(parser, arguments->data);
    parser.add_option("-o,--output", arguments->cache, "The cache; it gets a folder for each split")->required();
    addSplitsOption(parser, arguments->splits);
    parser.add_option("--limit", arguments->job.limit, "At most this many photos, those with the most captions first")
        ->check(CLI::PositiveNumber);
    CLI::Option* heldOut =
        parser
            .add_option(
                "--hold-out", arguments->heldOutPercent,
                "The percentage of the training photos that becomes the dev split; 20 of a few, down to 5 of many")
            ->check(CLI::Range(0, 100));
    CLI::Option* detect =
        parser.add_flag("--detect", arguments->job.detect, "Use the detector's boxes for training photos too");
    CLI::Option* objects = parser
                               .add_option("--import", arguments->objects,
                                           "Take features from bottom-up TSV files or folders of npz or npy files")
                               ->excludes(detect);
    parser.add_option("--import-attributes", arguments->attributes, "The same for ATTRIBUTE alone")->needs(objects);
    addBackboneOption(parser, arguments->backbone,
                      std::string("Whose features to cache; by default the cache's own, or ") + defaultBackbone)
        ->excludes(objects);
    CLI::Option* grid = parser
                            .add_option("--grid", arguments->job.gridSide,
                                        "Cache N x N cells for the classical decoders, in place of regions")
                            ->check(CLI::Range(1, maxGridSide))
                            ->excludes(objects, detect);
    parser
        .add_option("--boxes-from", arguments->boxesFrom,
                    "Take the photos and boxes of this cache, made with another backbone")
        ->excludes(objects, detect, grid, heldOut);
    if (const std::vector<std::string> names = detectorNames(); names.size() > 1) {
        parser.add_option("--detector", arguments->job.detector, "Whose boxes to take")
            ->check(CLI::IsMember(names))
            ->excludes(objects, grid);
    }
    addDeviceOption(parser, arguments->job.compute);
    addPrecisionOption(parser, arguments->job.compute);
    parser.footer("Examples:\n  cnm features coco -o features --split train,dev\n"
                  "  cnm features dataset_coco.json -o features --split train,dev,test --import cocobu_att");
    return {&parser, [arguments](const Monitor& monitor) { return run(*arguments, monitor); }, true};
}

} // namespace cnm::cli
