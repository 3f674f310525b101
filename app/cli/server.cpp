#include "cli/platform.h"

namespace cnm::cli {

std::vector<Command> platformCommands(CLI::App& program)
{
    std::vector commands{featuresCommand(program), trainCommand(program),     evaluateCommand(program),
                         scoreCommand(program),    reproduceCommand(program), taggerCommand(program),
                         fitCommand(program),      patternsCommand(program)};
    std::ranges::move(gridCommands(program), std::back_inserter(commands));
    return commands;
}

PhotoAccess photoAccess(const Monitor& /*monitor*/)
{
    return {};
}

ExitStatus runOnPlatform(const Command& command, const Monitor& monitor, char** /*argv*/)
{
    return command.run(monitor);
}

} // namespace cnm::cli
