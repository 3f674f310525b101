#include "studio/main_window.h"

#include "studio/explain/explain_page.h"
#include "widgets/theme.h"

#include <QApplication>
#include <QLabel>
#include <QMenuBar>
#include <QStatusBar>

namespace cnm {

MainWindow::MainWindow(const StudioOptions& options)
{
    setWindowTitle(tr("CNM Studio"));
    resize(1280, 720);
    auto* service = new CaptionService(options.createEngine, this);
    auto* page = new ExplainPage(service, options.usesShippedModel);
    setCentralWidget(page);

    QMenu* file = menuBar()->addMenu(tr("&File"));
    QMenu* playback = menuBar()->addMenu(tr("&Playback"));
    QMenu* view = menuBar()->addMenu(tr("&View"));
    page->fillMenus(file, playback, view);
    file->addSeparator();
    file->addAction(tr("&Quit"), Qt::CTRL | Qt::Key_Q, this, &QWidget::close);
    view->addSeparator();
    view->addAction(tr("Switch Light and &Dark"), Qt::Key_T, this,
                    [this] { applyStudioLook(!Theme(palette()).isDark); });

    auto* hint =
        new QLabel(tr("Drop or paste a photo · Space pauses · ← → step · C copies the caption · point at a region"));
    auto* device = new QLabel(tr("Starting the model…"));
    device->setObjectName("device");
    for (QLabel* label : {hint, device}) {
        label->setFont(sizedFont(font(), 12));
        label->setForegroundRole(QPalette::PlaceholderText);
        label->setContentsMargins(10, 0, 10, 0);
    }
    statusBar()->setSizeGripEnabled(false);
    statusBar()->addWidget(hint);
    statusBar()->addPermanentWidget(device);
    connect(service, &CaptionService::engineReady, device,
            [device](const QString& name) { device->setText(tr("Running on the %1").arg(name)); });
    connect(service, &CaptionService::engineFailed, device, [device](const QString& cause) {
        device->setText(tr("No model is running"));
        device->setToolTip(plainTooltip(cause));
    });
    connect(page, &ExplainPage::statusMessage, this,
            [this](const QString& text) { statusBar()->showMessage(text, 4000); });

    page->start(options.photos);
    service->warmUp();
}

void applyStudioLook(bool dark)
{
    QApplication::setStyle("Fusion");
    QApplication::setPalette(studioPalette(dark));
}

} // namespace cnm
