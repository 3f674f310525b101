#include "cli/platform.h"

#include "hub/weights_store.h"
#include "photo/photo.h"

#include <QCoreApplication>

namespace cnm::cli {

std::vector<Command> platformCommands(CLI::App& program)
{
    return {captionCommand(program), featuresCommand(program),  trainCommand(program), evaluateCommand(program),
            scoreCommand(program),   reproduceCommand(program), taggerCommand(program)};
}

void connectToPhotos(FeatureJob& job, const Monitor& monitor)
{
    job.openPhoto = [](const Path& file) { return pixelSource(readPhoto(file)); };
    job.findWeights = weightsFinder(monitor);
}

ExitStatus runOnPlatform(const Command& command, const Monitor& monitor, char** argv)
{
    int programNameOnly = 1;
    const QCoreApplication qt(programNameOnly, argv);
    return command.run(monitor);
}

} // namespace cnm::cli
