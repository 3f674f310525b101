#include "cli/commands/platform.h"

#include "hub/runtime_installer.h"
#include "hub/weights_store.h"
#include "photo/photo.h"

#include <QGuiApplication>

#include <iostream>

namespace cnm::cli {

std::vector<Command> platformCommands(CLI::App& program)
{
    std::vector commands{captionCommand(program),  featuresCommand(program),  trainCommand(program),
                         evaluateCommand(program), scoreCommand(program),     reproduceCommand(program),
                         taggerCommand(program),   fitCommand(program),       figureCommand(program),
                         patternsCommand(program), calibrateCommand(program), lexiconCommand(program),
                         doctorCommand(program),   gpuCommand(program)};
    std::ranges::move(gridCommands(program), std::back_inserter(commands));
    std::ranges::move(studyCommands(program), std::back_inserter(commands));
    return commands;
}

PhotoAccess photoAccess(const Monitor& monitor)
{
    return {[](const Path& file) { return pixelSource(readPhoto(file)); }, weightsFinder(monitor)};
}

std::vector<DoctorFact> factsOfWeights()
{
    const HubSettings settings = HubSettings::fromEnvironment();
    std::string downloaded;
    for (const PublishedWeights& weights : catalogue()) {
        if (isDownloaded(weights, settings)) {
            downloaded += (downloaded.empty() ? "" : ", ") + weights.title;
        }
    }
    const std::string local = settings.localFolder.empty() ? "" : ", after " + describeFolder(settings.localFolder);
    return {{"weights_cache", "Weights cache", describeFolder(settings.cache) + local},
            {"weights", "Weights", downloaded.empty() ? "none are downloaded yet" : downloaded}};
}

void fetchGpuRuntime(const GpuRuntime& runtime, const Monitor& monitor)
{
    installGpuRuntime(runtime, HubSettings::fromEnvironment(), monitor);
}

ExitStatus runOnPlatform(const Command& command, const Monitor& monitor, char** argv)
{
    int programNameOnly = 1;
    if (command.draws) {
        qputenv("QT_QPA_PLATFORM", "offscreen");
        qunsetenv("QT_QPA_PLATFORMTHEME"); // GTK's would look for a display.
        qInstallMessageHandler([](QtMsgType, const QMessageLogContext&, const QString& text) {
            if (!text.startsWith("QStandardPaths:")) { // A server has no desktop session, and needs none.
                std::cerr << text.toStdString() << '\n';
            }
        });
        const QGuiApplication qt(programNameOnly, argv);
        return command.run(monitor);
    }
    const QCoreApplication qt(programNameOnly, argv);
    return command.run(monitor);
}

} // namespace cnm::cli
