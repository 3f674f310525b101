#include "cli/commands/platform.h"

#include "features/calibrating.h"

namespace cnm::cli {

Command calibrateCommand(CLI::App& program)
{
    struct Arguments {
        DataSource data;
        std::string output;
        size_t photos = 128;
        bool overwrites = false;
    };
    const auto arguments = std::make_shared<Arguments>();
    CLI::App& parser = *program.add_subcommand("calibrate", "Measure the ranges that int8 needs, on training photos");
    addDataOption(parser, arguments->data);
    parser.add_option("-o,--output", arguments->output, "A folder; the shipped ones are in resources/int8")->required();
    parser.add_option("--limit", arguments->photos, "How many photos")
        ->check(CLI::Range(1, 100'000))
        ->capture_default_str();
    addOverwriteOption(parser, arguments->overwrites);

    const auto run = [arguments](const Monitor& monitor) {
        calibrate(arguments->data, arguments->photos, arguments->output, arguments->overwrites, photoAccess(monitor),
                  monitor);
        return Done;
    };
    return {&parser, run};
}

} // namespace cnm::cli
