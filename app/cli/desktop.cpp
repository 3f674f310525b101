#include "cli/platform.h"

#include "hub/weights_store.h"
#include "photo/photo.h"

#include <QCoreApplication>

namespace cnm::cli {

std::vector<Command> platformCommands(CLI::App& program)
{
    std::vector commands{captionCommand(program),  featuresCommand(program), trainCommand(program),
                         evaluateCommand(program), scoreCommand(program),    reproduceCommand(program),
                         taggerCommand(program),   fitCommand(program)};
    std::ranges::move(gridCommands(program), std::back_inserter(commands));
    return commands;
}

PhotoAccess photoAccess(const Monitor& monitor)
{
    return {[](const Path& file) { return pixelSource(readPhoto(file)); }, weightsFinder(monitor)};
}

ExitStatus runOnPlatform(const Command& command, const Monitor& monitor, char** argv)
{
    int programNameOnly = 1;
    const QCoreApplication qt(programNameOnly, argv);
    return command.run(monitor);
}

} // namespace cnm::cli
