#include "base/resources.h"
#include "engine/loader/engine_library.h"
#include "studio/pages/pages.h"
#include "studio/shell/main_window.h"

#include <QApplication>
#include <QCommandLineParser>
#include <QScreen>

#include <iostream>
#include <unistd.h>

namespace {

constexpr int wrongUsage = 2;
constexpr const char* scaleVariable = "QT_SCALE_FACTOR";

int refuse(const QString& message)
{
    std::cerr << message.toStdString() << '\n';
    return wrongUsage;
}

/// Returns only if it fails.
int startAgain(std::vector<char*> arguments, const QStringList& without)
{
    std::erase_if(arguments, [&](const char* argument) { return argument != nullptr && without.contains(argument); });
    execv(QCoreApplication::applicationFilePath().toLocal8Bit(), arguments.data());
    return refuse("CNM Studio could not start again by itself.");
}

} // namespace

int main(int argc, char** argv)
{
    using namespace cnm;
    const bool hasNoDisplay =
        std::ranges::all_of(std::array{"DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM"}, qEnvironmentVariableIsEmpty);
    if (hasNoDisplay) {
        // Lets --help work, where Qt would abort with advice to reinstall the application.
        qputenv("QT_QPA_PLATFORM", "offscreen");
    }
    const std::vector<char*> arguments(argv, argv + argc + 1); // Qt takes its own out of argv.
    Preferences preferences = Preferences::load(Preferences::usualFile());
    const QByteArray ownScale = qgetenv(scaleVariable);
    qputenv(scaleVariable,
            QByteArray::number((ownScale.isEmpty() ? 1 : ownScale.toDouble()) * preferences.textSize / 100));
    const QApplication application(argc, argv);
    ownScale.isEmpty() ? qunsetenv(scaleVariable) : qputenv(scaleVariable, ownScale); // For the programs that we start.
    QApplication::setApplicationName("cnm-studio");
    QApplication::setDesktopFileName("cnm-studio");
    QApplication::setApplicationVersion(CNM_VERSION);

    QCommandLineParser parser;
    parser.setApplicationDescription(
        "Captions photos with CNM, and shows why it chose each word.\n\nExamples:\n  cnm-studio dog.jpg\n  cnm-studio "
        "holiday\n  cnm-studio --model my-model --device cpu");
    parser.addHelpOption();
    parser.addVersionOption();
    parser.addPositionalArgument("FILE", "Photos, saved traces, a folder, a video, a lesson or a study to open.",
                                 "[FILE...]");
    parser.addOptions(
        {{"model", "A shipped model's name, or a folder from cnm train.", "NAME_OR_DIR", defaultModelName},
         {"device", "auto, cpu or cuda. auto takes a CUDA GPU if there is one.", "DEVICE"},
         {"camera", "Caption what the camera sees."}});
    if (!parser.parse(QApplication::arguments())) {
        return refuse(parser.errorText());
    }
    parser.process(application);
    if (parser.isSet("device") && !deviceNamed(parser.value("device").toStdString())) {
        return refuse("--device must be auto, cpu or cuda");
    }
    if (hasNoDisplay) {
        return refuse("There is no display to open a window on. cnm caption PHOTO works without one.");
    }

    // A size that suited the desk's monitor may be too large for a projector.
    if (const QSize points = QApplication::primaryScreen()->size();
        preferences.textSize > 100 && points.expandedTo(smallestScreen) != points) {
        preferences.textSize = 100;
        preferences.save(Preferences::usualFile());
        if (Preferences::load(Preferences::usualFile()).textSize == 100) {
            return startAgain(arguments, {});
        }
    }

    StudioOptions options{.model = parser.value("model").toStdString(), .preferencesFile = Preferences::usualFile()};
    options.createEngine = [](DeviceChoice device) { return loadEngine({shippedTagger(), {device}}); };
    options.sessionsFolder = userDataFolder() / "sessions";
    options.device = parser.value("device");
    options.startsCamera = parser.isSet("camera");
    options.gpu = GpuOffer::Environment::ofThisComputer();
    for (const QString& file : parser.positionalArguments()) {
        options.photos.emplace_back(file.toStdString());
    }

    try {
        MainWindow window(options, studioPages());
        window.show();
        if (const int status = QApplication::exec(); !window.wantsRestart()) {
            return status;
        }
    } catch (const Error& error) {
        std::cerr << error.what() << '\n';
        return 1;
    }
    return startAgain(arguments, parser.positionalArguments() << "--camera");
}
