#pragma once

#include "base/resources.h"
#include "studio/caption_service.h"

#include <QMainWindow>

class QLabel;

namespace cnm {

struct StudioOptions {
    std::vector<Path> photos;
    EngineFactory createEngine;
    std::string model = defaultModelName;
    Path runsFolder; ///< Of the Train page; empty for the user's data folder.
};

class MainWindow : public QMainWindow {
    Q_OBJECT

public:
    explicit MainWindow(const StudioOptions& options);

private:
    /// Returns the label for hints.
    QLabel* fillStatusBar(const CaptionService* service);
};

/// The application's style and its light or dark colours.
void applyStudioLook(bool dark);

} // namespace cnm
