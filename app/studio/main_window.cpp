#include "studio/main_window.h"

#include "studio/compare/compare_page.h"
#include "studio/explain/explain_page.h"
#include "studio/grid/grid_page.h"
#include "studio/train/train_page.h"
#include "widgets/theme.h"

#include <QApplication>
#include <QLabel>
#include <QMenuBar>
#include <QStatusBar>
#include <QTabBar>
#include <QTabWidget>

namespace cnm {

MainWindow::MainWindow(const StudioOptions& options)
{
    setWindowTitle(tr("CNM Studio"));
    resize(1280, 720);
    auto* service = new CaptionService(options.createEngine, this);
    auto* explain = new ExplainPage(service, options.model);
    auto* train = new TrainPage(options.runsFolder.empty() ? userDataFolder() / "runs" : options.runsFolder);
    auto* compare = new ComparePage;
    auto* pages = new QTabWidget;
    pages->setDocumentMode(true);
    pages->addTab(explain, tr("Explain"));
    pages->addTab(compare, tr("Compare"));
    pages->addTab(new GridPage, tr("Grid"));
    pages->addTab(train, tr("Train"));
    pages->tabBar()->setFocusPolicy(Qt::NoFocus);
    pages->tabBar()->setDrawBase(false);
    auto* margin = new QWidget;
    margin->setFixedWidth(10);
    pages->setCornerWidget(margin, Qt::TopLeftCorner);
    setCentralWidget(pages);

    QMenu* file = menuBar()->addMenu(tr("&File"));
    QMenu* playback = menuBar()->addMenu(tr("&Playback"));
    QMenu* view = menuBar()->addMenu(tr("&View"));
    explain->fillMenus(file, playback, view);
    const QList<QAction*> ofExplain = file->actions() + view->actions() << playback->menuAction();
    file->addSeparator();
    file->addAction(tr("&Quit"), Qt::CTRL | Qt::Key_Q, this, &QWidget::close);
    view->addSeparator();
    for (int page = 0; page < pages->count(); ++page) {
        view->addAction(pages->tabText(page), Qt::CTRL | static_cast<Qt::Key>(Qt::Key_1 + page), this,
                        [pages, page] { pages->setCurrentIndex(page); });
    }
    view->addAction(tr("Switch Light and &Dark"), Qt::Key_T, this,
                    [this] { applyStudioLook(!Theme(palette()).isDark); });

    QLabel* hint = fillStatusBar(service);
    const auto showPage = [=] {
        // Explain's single keys would take Space and the arrows from the other page's controls.
        const bool explains = pages->currentWidget() == explain;
        for (QAction* action : ofExplain) {
            action->setEnabled(explains);
        }
        const QStringList hints{
            tr("Drop or paste a photo · Space pauses · ← → step · S swaps · P pins · C copies the caption"),
            tr("Marked words are not in all of the captions · Space pauses · ← → step"),
            tr("Score = mean μ + backbone α + attention type β + interaction γ"),
            tr("Closing the window pauses a run · point at a chart for its values")};
        hint->setText(hints.at(pages->currentIndex()));
    };
    showPage();
    connect(pages, &QTabWidget::currentChanged, hint, showPage);
    connect(explain, &ExplainPage::statusMessage, this,
            [this](const QString& text) { statusBar()->showMessage(text, 4000); });
    connect(explain, &ExplainPage::pinRequested, this,
            [=, this](const QString& title, const QImage& photo, const std::shared_ptr<const Trace>& trace) {
                statusBar()->showMessage(compare->pin({title, photo, trace}), 4000);
            });
    connect(compare, &ComparePage::pinsChanged, pages, [=] {
        const size_t count = compare->pins().size();
        pages->setTabText(pages->indexOf(compare), count > 0 ? tr("Compare (%1)").arg(count) : tr("Compare"));
    });
    connect(train, &TrainPage::explainRequested, this, [=](const QString& name, const Path& model) {
        pages->setCurrentWidget(explain);
        explain->openModel(name, model);
    });

    explain->start(options.photos);
    service->warmUp({options.model});
}

QLabel* MainWindow::fillStatusBar(const CaptionService* service)
{
    auto* hint = new QLabel;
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
    return hint;
}

void applyStudioLook(bool dark)
{
    QApplication::setStyle("Fusion");
    QApplication::setPalette(studioPalette(dark));
}

} // namespace cnm
