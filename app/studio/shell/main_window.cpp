#include "studio/shell/main_window.h"

#include "studio/common/cnm_process.h"
#include "studio/shell/presenter.h"
#include "widgets/access/announcement.h"
#include "widgets/controls/elided_label.h"
#include "widgets/painters/theme.h"

#include <QApplication>
#include <QDropEvent>
#include <QMenuBar>
#include <QMimeData>
#include <QScreen>
#include <QStatusBar>
#include <QUndoGroup>

namespace cnm::inline studio_shell {
namespace {

/// The name by which the preferences know a page.
QString keyOf(const QWidget* page)
{
    return "cnm::" + QString(page->metaObject()->className()).section("::", -1);
}

/// A second window keeps a session of its own, so that neither writes over the other's.
Path claimSession(const Path& sessions, std::optional<QLockFile>& lock)
{
    for (int number = 1; !sessions.empty(); ++number) {
        Path folder = sessions / std::to_string(number);
        std::error_code ignored;
        std::filesystem::create_directories(folder, ignored);
        lock.emplace(qText(folder / "lock")).setStaleLockTime(0);
        if (lock->tryLock() || lock->error() != QLockFile::LockFailedError) {
            return folder;
        }
    }
    return {};
}

QString knownDevice(const QString& name)
{
    return deviceNamed(name.toStdString()) ? name : "auto";
}

} // namespace

MainWindow::MainWindow(const StudioOptions& options, const std::vector<PageFactory>& pages)
    : m_preferencesFile(options.preferencesFile),
      m_preferences(m_workspace.preferences = Preferences::load(m_preferencesFile)),
      m_device(knownDevice(options.device.isEmpty() ? m_preferences.device : options.device)),
      m_gpuOffer(new GpuOffer(options.gpu)),
      m_service(new CaptionService(options.createEngine,
                                   deviceNamed(m_device.toStdString()).value_or(DeviceChoice::Auto), this)),
      m_tabs(new QTabWidget), m_undo(new QUndoGroup(this)), m_hint(new ElidedLabel(12)),
      m_notice(new NoticeBar("windowNotice")), m_presenter(new Presenter(this)), m_tools(new QWidget)
{
    m_workspace.sessionFolder = claimSession(options.sessionsFolder, m_sessionLock);
    m_workspace.service = m_service;
    m_workspace.runsFolder = options.runsFolder.empty() ? userDataFolder() / "runs" : options.runsFolder;
    m_workspace.modelChoice = {options.model};
    setWindowTitle(tr("CNM Studio"));
    setWindowIcon(QIcon(qText(resourceFolder() / "icon.svg")));
    setTheme(m_preferences.theme);
    setAcceptDrops(true);

    m_tabs->setDocumentMode(true);
    m_tabs->tabBar()->setAccessibleName(tr("Pages"));
    m_tabs->tabBar()->setFocusPolicy(Qt::NoFocus);
    m_tabs->tabBar()->setFont(sizedFont(font(), 14, QFont::DemiBold));
    m_tabs->setCornerWidget(new QLabel("   "), Qt::TopLeftCorner); // The tabs start where the pages do.
    withoutMargins<QHBoxLayout>(m_tools, 2)->setContentsMargins(0, 0, 10, 0);
    m_tabs->setCornerWidget(m_tools);
    setCentralWidget(new QWidget);
    addTo(withoutMargins<QVBoxLayout>(centralWidget(), 0), {m_gpuOffer, m_notice, {m_tabs, 1}});

    for (const PageFactory make : pages) {
        addPage(make(m_workspace));
    }
    connectWorkspace();
    fillMenus();
    fillStatusBar();
    fitScreen();
    showPage();
    connect(m_tabs, &QTabWidget::currentChanged, m_hint, [this] {
        m_presenter->close();
        showPage();
        savePreferences();
    });
    std::map<Page*, std::vector<Path>> paths;
    for (const Path& path : options.photos) {
        paths[pageFor(path)].push_back(path);
    }
    for (const QString lastPage = m_preferences.page; Page* page : findChildren<Page*>()) {
        if (options.photos.empty() && keyOf(page) == lastPage) {
            Q_EMIT page->showRequested();
        }
    }
    for (Page* page : m_pages) {
        page->start(paths[page]);
    }
    if (options.startsCamera) {
        Q_EMIT m_workspace.cameraRequested();
    }
    m_service->warmUp(m_workspace.modelChoice);
    CnmProcess::setDevice(m_device);
    if (m_device != "cpu" && (m_preferences.offersGpu || m_device == "cuda")) {
        m_gpuOffer->look(GpuOffer::Occasion::Unasked);
    }
}

// The pages go first, which stops all that they have asked of the service.
MainWindow::~MainWindow()
{
    m_presenter->close();
    savePreferences();
    Q_EMIT m_workspace.closing();
    m_tabs->blockSignals(true);
    delete m_tabs;
    m_workspace.exports.wait();
}

void MainWindow::savePreferences()
{
    m_preferences.geometry = saveGeometry();
    m_preferences.page = keyOf(m_pages.at(m_tabs->currentIndex())->innermost());
    std::ranges::for_each(m_pages, &Page::finish);
    m_preferences.save(m_preferencesFile);
}

void MainWindow::closeEvent(QCloseEvent* event)
{
    m_presenter->close();
    event->setAccepted(std::ranges::all_of(m_pages, &Page::mayClose));
}

// A notice takes its room from the page, and must not push the window off a small screen.
void MainWindow::fitScreen()
{
    constexpr QSize decorations(0, 40);
    setMinimumSize(smallestScreen * 0.75);
    resize(1280, 720);
    // A platform without a real screen makes up a small one.
    if (!restoreGeometry(m_preferences.geometry) && QGuiApplication::platformName() != "offscreen") {
        resize(size().boundedTo(screen()->availableSize() - decorations));
    }
}

void MainWindow::togglePresenting()
{
    Page* page = m_pages.at(m_tabs->currentIndex());
    if (m_presenter->isVisible()) {
        m_presenter->close();
    } else if (page->slide() != nullptr) {
        m_presenter->present(page->slide(), m_keysWhilePresenting + page->commands().actions(), page->hasNotes());
    }
}

void MainWindow::addPage(Page* page)
{
    const int index = m_tabs->addTab(page, page->windowTitle());
    m_pages.push_back(page);
    const QKeySequence key(Qt::CTRL | static_cast<Qt::Key>(Qt::Key_1 + index));
    m_tabs->tabBar()->addAction(page->windowTitle(), key, page, &Page::showRequested);
    m_tabs->setTabToolTip(index, key.toString(QKeySequence::NativeText));
    connect(page, &Page::hintChanged, m_hint, [this] { m_hint->setText(m_pages.at(m_tabs->currentIndex())->hint()); });
    connect(page, &QWidget::windowTitleChanged, m_tabs,
            [=, this](const QString& title) { m_tabs->setTabText(index, title); });
    connect(page, &Page::showRequested, m_tabs, [=, this] { m_tabs->setCurrentIndex(index); });
    if (page->history() != nullptr) {
        m_undo->addStack(page->history());
    }
}

void MainWindow::connectWorkspace()
{
    connect(&m_workspace, &Workspace::statusMessage, this, [this](const QString& text) {
        statusBar()->showMessage(text, 5000);
        announce(this, text);
    });
    connect(&m_workspace, &Workspace::ratingChanged, this, [this](bool isRating) {
        m_tabs->tabBar()->setVisible(!isRating);
        menuBar()->setEnabled(!isRating);
    });
    connect(&m_workspace, &Workspace::troubled, this, [this](const QString& text) { m_notice->showMessage(text); });
    connect(&m_workspace, &Workspace::openRequested, this, &MainWindow::open);
    connect(&m_workspace, &Workspace::opened, this, &MainWindow::remember);
    connect(m_gpuOffer, &GpuOffer::declined, this, [this] { m_preferences.offersGpu = false; });
    connect(m_gpuOffer, &GpuOffer::installed, this, [this] { runOn(m_device); });
}

Page* MainWindow::pageFor(const Path& path) const
{
    const auto taker = std::ranges::find_if(m_pages, [&](const Page* page) { return page->takes(path); });
    return taker != m_pages.end() ? *taker : m_pages.front();
}

void MainWindow::open(const Path& path)
{
    Page* page = pageFor(path);
    m_tabs->setCurrentWidget(page);
    page->open(path);
}

// A page may take its own drops, such as pictures without a file.
void MainWindow::dragEnterEvent(QDragEnterEvent* event)
{
    if (event->mimeData()->urls().value(0).isLocalFile() && menuBar()->isEnabled()) {
        event->setDropAction(Qt::CopyAction);
        event->accept();
    }
}

void MainWindow::dropEvent(QDropEvent* event)
{
    open(event->mimeData()->urls().value(0).toLocalFile().toStdString());
    event->setDropAction(Qt::CopyAction);
    event->accept();
}

void MainWindow::showPage()
{
    const Page* shown = m_pages.at(m_tabs->currentIndex());
    for (Page* page : m_pages) {
        page->commands().setVisible(page == shown);
    }
    m_present->setVisible(shown->slide() != nullptr);
    emptyOut(m_tools->layout());
    for (QAction* action : shown->slide() != nullptr ? shown->tools() + QList{m_present} : shown->tools()) {
        auto* tool = new QToolButton;
        tool->setDefaultAction(action);
        tool->setAutoRaise(true);
        tool->setFocusPolicy(Qt::NoFocus);
        m_tools->layout()->addWidget(tool);
        tool->show();
    }
    m_tabs->setCornerWidget(m_tools); // It then finds its place anew.
    m_tools->show();
    m_undo->setActiveStack(shown->history());
    m_hint->setText(shown->hint());
}

void MainWindow::fillStatusBar()
{
    QLabel* device = faintLabel(tr("Starting the model…"));
    device->setObjectName("device");
    device->setWordWrap(false);
    statusBar()->setContentsMargins(10, 0, 10, 0);
    statusBar()->setSizeGripEnabled(false);
    statusBar()->addWidget(m_hint, 1);
    statusBar()->addPermanentWidget(device);
    const auto showDevice = [this, device, told = DeviceInUse()](const DeviceInUse& now) mutable {
        device->setText(tr("Running on the %1").arg(qText(now.name)));
        device->setToolTip(plainTooltip(tr("Running on the %1").arg(qText(now.description()))));
        if (std::exchange(told, now) != now && !now.whyNotGpu.empty()) {
            m_gpuOffer->tellOfCpu(qText(now.whyNotGpu));
        }
    };
    connect(m_service, &CaptionService::engineReady, device, showDevice);
    connect(m_service, &CaptionService::engineFailed, device, [device](const QString& cause) {
        device->setText(tr("No model is running"));
        device->setToolTip(plainTooltip(cause));
    });
}

} // namespace cnm::inline studio_shell
