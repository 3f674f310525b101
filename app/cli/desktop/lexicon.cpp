#include "cli/commands/platform.h"

#include "features/lexicon_making.h"

namespace cnm::cli {

Command lexiconCommand(CLI::App& program)
{
    struct Arguments {
        std::string names;
        std::string output;
        std::string backbone = defaultBackbone;
        ComputeChoice compute;
        bool overwrites = false;
    };
    const auto arguments = std::make_shared<Arguments>();
    CLI::App& parser = *program.add_subcommand("lexicon", "Compute the text vectors of the names that can be on offer");
    parser.add_option("NAMES", arguments->names, "One name a line")->required();
    parser.add_option("-o,--output", arguments->output, "The shipped ones are in resources/names")->required();
    addBackboneOption(parser, arguments->backbone, "Whose text tower reads them")->capture_default_str();
    addOverwriteOption(parser, arguments->overwrites);
    addDeviceOption(parser, arguments->compute);
    addPrecisionOption(parser, arguments->compute);
    parser.footer("To use a few names of your own, you do not need this: give them to cnm caption --names.");

    const auto run = [arguments](const Monitor& monitor) {
        makeLexicon(arguments->names, arguments->backbone, {arguments->output, "lexicon", arguments->overwrites},
                    arguments->compute, photoAccess(monitor).findWeights, monitor);
        return Done;
    };
    return {&parser, run};
}

} // namespace cnm::cli
