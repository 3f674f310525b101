#include "cli/platform.h"

namespace cnm::cli {

std::vector<Command> platformCommands(CLI::App& program)
{
    return {featuresCommand(program), trainCommand(program),     evaluateCommand(program),
            scoreCommand(program),    reproduceCommand(program), taggerCommand(program)};
}

void connectToPhotos(FeatureJob& /*job*/, const Monitor& /*monitor*/)
{
    throw Error("this server build cannot decode photos, so use --import, or copy a cache made with the full build");
}

ExitStatus runOnPlatform(const Command& command, const Monitor& monitor, char** /*argv*/)
{
    return command.run(monitor);
}

} // namespace cnm::cli
