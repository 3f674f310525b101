#include "cli/platform.h"

namespace cnm::cli {

std::vector<Command> platformCommands(CLI::App& program)
{
    return {featuresCommand(program),  trainCommand(program),  evaluateCommand(program), scoreCommand(program),
            reproduceCommand(program), taggerCommand(program), fitCommand(program)};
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
