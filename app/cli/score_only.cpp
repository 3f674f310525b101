#include "cli/platform.h"

namespace cnm::cli {

std::vector<Command> platformCommands(CLI::App& program)
{
    return {scoreCommand(program)};
}

ExitStatus runOnPlatform(const Command& command, const Monitor& monitor, char** /*argv*/)
{
    return command.run(monitor);
}

} // namespace cnm::cli
