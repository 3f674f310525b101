#pragma once

#include "studio/caption_service.h"

#include <QMainWindow>

namespace cnm {

struct StudioOptions {
    std::vector<Path> photos;
    EngineFactory createEngine;
    bool usesShippedModel = true;
};

class MainWindow : public QMainWindow {
    Q_OBJECT

public:
    explicit MainWindow(const StudioOptions& options);
};

/// The application's style and its light or dark colours.
void applyStudioLook(bool dark);

} // namespace cnm
