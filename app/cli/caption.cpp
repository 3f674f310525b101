#include "cli/commands.h"

#include "base/resources.h"
#include "engine/engine.h"
#include "hub/weights_store.h"
#include "photo/photo.h"
#include "trace/trace_json.h"

#include <iostream>

namespace cnm::cli {
namespace {

struct Arguments {
    std::vector<std::string> photos;
    bool json = false;
    std::string model;
    std::string backbone;
    std::string attention;
    int beamWidth = defaultBeamWidth;
    ComputeChoice compute;
    Edits edits;
};

void requireOffered(const std::string& flag, const std::string& wanted, const std::string& offered)
{
    if (!wanted.empty() && wanted != offered) {
        throw CLI::ValidationError(flag, "this model has " + offered + ", not " + wanted);
    }
}

ExitStatus run(const Arguments& arguments, const Monitor& monitor)
{
    const auto engine = createEngine({findModel(arguments.model), shippedTagger(), arguments.compute});
    requireOffered("--backbone", arguments.backbone, engine->model().backbone);
    requireOffered("--attention", arguments.attention, engine->model().attention);
    monitor.message("Running on the " + engine->device());
    engine->loadVision(weightsFinder(monitor));

    ExitStatus status = Done;
    for (const std::string& path : arguments.photos) {
        std::string line;
        try {
            const Photo photo = readPhoto(path);
            if (!photo.warning.empty()) {
                monitor.message(path + ": " + photo.warning);
            }
            const Trace trace = engine->caption({path, photo.originalSize.width(), photo.originalSize.height(),
                                                 pixelSource(photo), arguments.edits, arguments.beamWidth});
            line = arguments.json ? traceToJson(trace) : trace.caption();
        } catch (const std::exception& error) {
            const std::string message = describeFailure(path, error);
            monitor.message(message);
            // Without --json the line is empty, so that line N still belongs to photo N.
            line = arguments.json ? failureToJson(path, message) : "";
            status = InputFailed;
        }
        std::cout << line << '\n' << std::flush;
    }
    return status;
}

} // namespace

Command captionCommand(CLI::App& program)
{
    const auto arguments = std::make_shared<Arguments>();
    CLI::App& parser = *program.add_subcommand("caption", "Caption photos, one line for each");
    parser.add_option("PATH", arguments->photos, "Photos")->required();
    parser.add_flag("--json", arguments->json, "Print the whole trace");
    addModelOptions(parser, arguments->model, arguments->beamWidth);
    parser.add_option("--backbone", arguments->backbone, "The backbone: dinov2_small");
    parser.add_option("--attention", arguments->attention, "The attention type: spatial");
    addDeviceOption(parser, arguments->compute);
    addPrecisionOption(parser, arguments->compute);
    addEditOptions(parser, arguments->edits);
    parser
        .add_option("--hide-region", arguments->edits.hiddenRegions, "Hide the region of this index; may be repeated")
        ->check(CLI::NonNegativeNumber)
        ->delimiter(',')
        ->allow_extra_args(false);
    parser.footer("Examples:\n  cnm caption dog.jpg cat.png\n  cnm caption --json --mute attribute dog.jpg\n"
                  "  cnm caption --layout F,A,O,R,F,O dog.jpg");
    return {&parser, [arguments](const Monitor& monitor) { return run(*arguments, monitor); }};
}

} // namespace cnm::cli
