#include "base/resources.h"
#include "engine/loader/engine_library.h"
#include "studio/pages/pages.h"
#include "studio/shell/main_window.h"

#include <QApplication>
#include <QCommandLineParser>

#include <iostream>

namespace {

constexpr int wrongUsage = 2;

int refuse(const QString& message)
{
    std::cerr << message.toStdString() << '\n';
    return wrongUsage;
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
    const QApplication application(argc, argv);
    QApplication::setApplicationName("cnm-studio");
    QApplication::setDesktopFileName("cnm-studio");
    QApplication::setApplicationVersion(CNM_VERSION);

    QCommandLineParser parser;
    parser.setApplicationDescription(
        "Captions photos with CNM, and shows why it chose each word.\n\nExamples:\n  cnm-studio dog.jpg\n  cnm-studio "
        "holiday\n  cnm-studio --model my-model --device cpu");
    parser.addHelpOption();
    parser.addVersionOption();
    parser.addPositionalArgument("FILE", "Photos, saved traces, a folder or a study to open.", "[FILE...]");
    parser.addOptions(
        {{"model", "A shipped model's name, or a folder from cnm train.", "NAME_OR_DIR", defaultModelName},
         {"device", "auto, cpu or cuda. auto takes a CUDA GPU if there is one.", "DEVICE"}});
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

    StudioOptions options{.model = parser.value("model").toStdString(), .preferencesFile = Preferences::usualFile()};
    options.createEngine = [](DeviceChoice device) { return loadEngine({shippedTagger(), {device}}); };
    options.device = parser.value("device");
    options.gpu = GpuOffer::Environment::ofThisComputer();
    for (const QString& file : parser.positionalArguments()) {
        options.photos.emplace_back(file.toStdString());
    }

    try {
        MainWindow window(options, studioPages());
        window.show();
        return QApplication::exec();
    } catch (const Error& error) {
        std::cerr << error.what() << '\n';
        return 1;
    }
}
