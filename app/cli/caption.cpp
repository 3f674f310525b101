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
    Cell cell;
    int beamWidth = defaultBeamWidth;
    ComputeChoice compute;
    Edits edits;
};

CellFiles filesOf(const Arguments& arguments)
{
    try {
        return findCell(arguments.cell);
    } catch (const NoSuchCell& error) {
        throw CLI::ValidationError(error.what());
    }
}

ExitStatus run(const Arguments& arguments, const Monitor& monitor)
{
    const CellFiles cell = filesOf(arguments);
    const auto engine = createEngine({shippedTagger(), arguments.compute});
    monitor.message("Running on the " + engine->device());
    if (cell.adapter.kind == AdapterKind::Starter) {
        monitor.message(cell.backbone + " goes through the starter adapter, which is weaker than one from cnm fit");
    }
    engine->load(cell, weightsFinder(monitor));

    ExitStatus status = Done;
    for (const std::string& path : arguments.photos) {
        std::string line;
        try {
            const Photo photo = readPhoto(path);
            if (!photo.warning.empty()) {
                monitor.message(path + ": " + photo.warning);
            }
            const Trace trace =
                engine->caption({path, photo.originalSize.width(), photo.originalSize.height(), pixelSource(photo),
                                 arguments.edits, arguments.beamWidth, cell, weightsFinder(monitor)});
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
    addModelOptions(parser, arguments->cell.model, arguments->beamWidth);
    addBackboneOption(parser, arguments->cell.backbone, "In place of the model's own; downloaded when first chosen");
    addAttentionOption(parser, arguments->cell.attention, "Take the model's sibling with this attention type");
    addAdapterOption(parser, arguments->cell.adapter);
    addDeviceOption(parser, arguments->compute);
    addPrecisionOption(parser, arguments->compute);
    addEditOptions(parser, arguments->edits);
    parser
        .add_option("--hide-region", arguments->edits.hiddenRegions, "Hide the region of this index; may be repeated")
        ->check(CLI::NonNegativeNumber)
        ->delimiter(',')
        ->allow_extra_args(false);
    parser.footer(
        "Examples:\n  cnm caption dog.jpg cat.png\n  cnm caption --json --mute attribute dog.jpg\n"
        "  cnm caption --layout F,A,O,R,F,O dog.jpg\n  cnm caption --backbone resnet50 --attention aoa dog.jpg");
    return {&parser, [arguments](const Monitor& monitor) { return run(*arguments, monitor); }};
}

} // namespace cnm::cli
