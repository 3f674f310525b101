#include "cli/commands.h"

#include "hub/weights_store.h"
#include "photo/photo.h"
#include "train/feature_extraction.h"

#include <iostream>

namespace cnm::cli {

Command featuresCommand(CLI::App& program)
{
    struct Arguments {
        std::string data;
        std::string cache;
        FeatureJob job;
    };
    const auto arguments = std::make_shared<Arguments>();
    CLI::App& parser =
        *program.add_subcommand("features", "Cache the region features of a data set; resumes by itself");
    addDataOption(parser, arguments->data);
    parser.add_option("-o,--output", arguments->cache, "The cache; it gets a folder for each split")->required();
    addSplitOption(parser, arguments->job.split);
    parser.add_option("--limit", arguments->job.limit, "At most this many photos, those with the most captions first")
        ->check(CLI::PositiveNumber);
    parser.add_flag("--detect", arguments->job.detect, "Use the detector's boxes for training photos too");
    addDeviceOption(parser, arguments->job.compute);
    addPrecisionOption(parser, arguments->job.compute);
    parser.footer("Example:\n  cnm features coco -o features --split train");

    const auto run = [arguments](const Monitor& monitor) {
        FeatureJob& job = arguments->job;
        job.data = arguments->data;
        job.cache = arguments->cache;
        job.openPhoto = [](const Path& file) { return pixelSource(readPhoto(file)); };
        job.findWeights = weightsFinder(monitor);
        const FeatureReport report = extractFeatures(job, monitor);
        std::cout << report.cached << " photos are cached in " << (job.cache / splitName(job.split)).string() << "; "
                  << report.withoutPhoto << " images have no photo, " << report.unreadable
                  << " photos are unreadable\n";
        return report.unreadable == 0 ? Done : InputFailed;
    };
    return {&parser, run, true};
}

} // namespace cnm::cli
