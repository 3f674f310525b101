#include "cli/platform.h"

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
                         patternsCommand(program), calibrateCommand(program), lexiconCommand(program)};
    std::ranges::move(gridCommands(program), std::back_inserter(commands));
    std::ranges::move(studyCommands(program), std::back_inserter(commands));
    return commands;
}

PhotoAccess photoAccess(const Monitor& monitor)
{
    return {[](const Path& file) { return pixelSource(readPhoto(file)); }, weightsFinder(monitor)};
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
