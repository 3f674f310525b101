#include "studio/main_window.h"

#include "studio/cnm_process.h"
#include "studio/compare/compare_page.h"
#include "studio/explain/explain_page.h"
#include "studio/explain/names_panel.h"
#include "studio/explain/photo_shelf.h"
#include "studio/explain/what_if.h"
#include "studio/folder/folder_page.h"
#include "studio/grid/grid_page.h"
#include "studio/lesson/lesson_page.h"
#include "studio/study/study_page.h"
#include "studio/train/train_page.h"
#include "widgets/theme.h"

#include <QApplication>
#include <QBoxLayout>
#include <QDropEvent>
#include <QLabel>
#include <QMenuBar>
#include <QMimeData>
#include <QStatusBar>
#include <QTabBar>
#include <QTabWidget>
#include <QUndoGroup>

namespace cnm {
namespace {

bool isForStudyPage(const Path& file)
{
    return QStringList{".sqlite", ".csv", ".tsv"}.contains(qText(file.extension()), Qt::CaseInsensitive);
}

QString knownDevice(const QString& name)
{
    return deviceNamed(name.toStdString()) ? name : "auto";
}

} // namespace

MainWindow::MainWindow(const StudioOptions& options)
    : m_preferencesFile(options.preferencesFile), m_preferences(Preferences::load(m_preferencesFile)),
      m_device(knownDevice(options.device.isEmpty() ? m_preferences.device : options.device)),
      m_runsFolder(options.runsFolder.empty() ? userDataFolder() / "runs" : options.runsFolder),
      m_gpuOffer(new GpuOffer(options.gpu)),
      m_service(new CaptionService(options.createEngine,
                                   deviceNamed(m_device.toStdString()).value_or(DeviceChoice::Auto), this)),
      m_pages(new QTabWidget), m_explain(new ExplainPage(m_service, options.model)), m_compare(new ComparePage),
      m_folder(new FolderPage(m_service, [this] { return m_explain->cell(); })), m_study(new StudyPage(m_service)),
      m_undo(new QUndoGroup(this)), m_hint(new QLabel)
{
    setWindowTitle(tr("CNM Studio"));
    setWindowIcon(QIcon(qText(resourceFolder() / "icon.svg")));
    setTheme(m_preferences.theme);
    setAcceptDrops(true);
    resize(1280, 720);
    restoreGeometry(m_preferences.geometry);
    m_explain->names().setTypedNames(m_preferences.ownNames);
    m_pages->setDocumentMode(true);
    m_pages->tabBar()->setAccessibleName(tr("Pages"));
    m_pages->tabBar()->setFocusPolicy(Qt::NoFocus);
    m_pages->tabBar()->setDrawBase(false);
    auto* margin = new QWidget;
    margin->setFixedWidth(10);
    m_pages->setCornerWidget(margin, Qt::TopLeftCorner);
    setCentralWidget(new QWidget);
    auto* column = new QVBoxLayout(centralWidget());
    column->setContentsMargins({});
    column->setSpacing(0);
    column->addWidget(m_gpuOffer);
    column->addWidget(m_pages, 1);

    addPages();
    connectPages();
    fillMenus();
    fillStatusBar();
    // The GPU's strip takes its room from the pages, and must not push the window off a small screen.
    centralWidget()->setMinimumHeight(m_pages->minimumSizeHint().height());
    m_pages->setSizePolicy(QSizePolicy::Expanding, QSizePolicy::Ignored);
    showPage();
    connect(m_pages, &QTabWidget::currentChanged, m_hint, [this] { showPage(); });
    for (int page = 0; page < m_pages->count() && options.photos.empty(); ++page) {
        if (m_pages->widget(page)->metaObject()->className() == m_preferences.page) {
            m_pages->setCurrentIndex(page);
        }
    }
    std::vector<Path> photos;
    for (std::error_code ignored; const Path& path : options.photos) {
        std::filesystem::is_directory(path, ignored) || isForStudyPage(path) ? open(path) : photos.push_back(path);
    }
    m_explain->shelf().start(photos);
    m_service->warmUp({options.model});
    CnmProcess::setDevice(m_device);
    if (m_device != "cpu" && (m_preferences.offersGpu || m_device == "cuda")) {
        m_gpuOffer->look(GpuOffer::Occasion::Unasked);
    }
}

// The pages stop their work first, since it waits on the service.
MainWindow::~MainWindow()
{
    m_preferences.geometry = saveGeometry();
    m_preferences.page = m_pages->currentWidget()->metaObject()->className();
    m_preferences.ownNames = m_explain->names().typedNames();
    m_preferences.save(m_preferencesFile);
    m_pages->blockSignals(true);
    m_service->cancel();
    m_service->cancelSurvey();
    delete m_pages;
}

void MainWindow::addPage(QWidget* page, const QString& title, const QString& hint)
{
    m_pages->addTab(page, title);
    m_hints << hint;
}

void MainWindow::addPages()
{
    auto* train = new TrainPage(m_runsFolder);
    auto* lesson = new LessonPage(m_service);
    addPage(m_explain, tr("Explain"),
            tr("Drop or paste a photo · Space pauses · ← → step · W asks what if · S swaps · P pins · C copies"));
    addPage(m_compare, tr("Compare"), tr("Marked words are not in all of the captions · Space pauses · ← → step"));
    addPage(new GridPage, tr("Grid"), tr("Score = mean μ + backbone α + attention type β + interaction γ"));
    addPage(m_folder, tr("Folder"),
            tr("Enter edits a caption, and again goes to the next photo · a double click explains · Ctrl+S saves .txt "
               "files"));
    addPage(m_study, tr("Study"),
            tr("When rating: ← ↓ → or 1 2 3 choose · U undoes · S skips · C comments · + and − zoom"));
    addPage(train, tr("Train"), tr("Closing the window pauses a run · point at a chart for its values"));
    addPage(lesson, tr("Lesson"),
            tr("← → change the step · Shift with them changes the word · Space pauses · F5 presents"));

    connect(train, &TrainPage::explainRequested, this, [this](const QString& name, const Path& model) {
        m_pages->setCurrentWidget(m_explain);
        m_explain->openModel(name, model);
    });
    connect(m_explain, &ExplainPage::photoChanged, lesson, &LessonPage::setPhoto);
    connect(lesson, &LessonPage::photoRequested, &m_explain->shelf(), &PhotoShelf::browse);
    connect(m_folder, &FolderPage::trainingRequested, this, [this, train](const Path& table) {
        m_pages->setCurrentWidget(train);
        train->proposeData(table);
    });
}

void MainWindow::connectPages()
{
    connect(m_explain, &ExplainPage::statusMessage, this, &MainWindow::say);
    connect(m_explain, &ExplainPage::pinRequested, this,
            [this](const QString& title, const QImage& photo, const std::shared_ptr<const Trace>& trace) {
                say(m_compare->pin({title, photo, trace}));
            });
    connect(m_compare, &ComparePage::pinsChanged, m_pages, [this] {
        const size_t count = m_compare->pins().size();
        m_pages->setTabText(m_pages->indexOf(m_compare), count > 0 ? tr("Compare (%1)").arg(count) : tr("Compare"));
    });
    connect(m_study, &StudyPage::compareRequested, this,
            [this](const std::vector<ComparePage::Pin>& pins, const QString& note) {
                m_compare->replace(pins, note);
                m_pages->setCurrentWidget(m_compare);
            });
    connect(m_study, &StudyPage::ratingChanged, this, [this](bool isRating) {
        m_pages->tabBar()->setVisible(!isRating);
        menuBar()->setEnabled(!isRating);
    });
    connect(m_folder, &FolderPage::explainRequested, this, &MainWindow::open);
    connect(&m_explain->shelf(), &PhotoShelf::folderRequested, this, &MainWindow::open);
    connect(&m_explain->shelf(), &PhotoShelf::opened, this, &MainWindow::remember);
    connect(m_folder, &FolderPage::opened, this, &MainWindow::remember);
    connect(m_study, &StudyPage::opened, this, &MainWindow::remember);
    connect(m_gpuOffer, &GpuOffer::declined, this, [this] { m_preferences.offersGpu = false; });
    connect(m_gpuOffer, &GpuOffer::installed, this, [this] { runOn(m_device); });
    m_undo->addStack(&m_explain->whatIf().history());
    m_undo->addStack(&m_folder->history());
}

void MainWindow::open(const Path& path)
{
    if (std::error_code ignored; std::filesystem::is_directory(path, ignored)) {
        m_pages->setCurrentWidget(m_folder);
        m_folder->open(path);
    } else if (isForStudyPage(path)) {
        m_pages->setCurrentWidget(m_study);
        m_study->open(path);
    } else {
        m_pages->setCurrentWidget(m_explain);
        m_explain->shelf().open({path});
    }
}

// Explain takes its own drops, which may also be pictures without a file.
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
    // Explain's single keys would take Space and the arrows from the other pages' controls.
    const bool explains = m_pages->currentWidget() == m_explain;
    for (QAction* action : std::as_const(m_ofExplain)) {
        action->setEnabled(explains);
    }
    QUndoStack* ofFolder = m_pages->currentWidget() == m_folder ? &m_folder->history() : nullptr;
    m_undo->setActiveStack(explains ? &m_explain->whatIf().history() : ofFolder);
    m_hint->setText(m_hints.at(m_pages->currentIndex()));
}

void MainWindow::say(const QString& text)
{
    statusBar()->showMessage(text, 5000);
}

void MainWindow::fillStatusBar()
{
    auto* device = new QLabel(tr("Starting the model…"));
    device->setObjectName("device");
    for (QLabel* label : {m_hint, device}) {
        label->setFont(sizedFont(font(), 12));
        label->setForegroundRole(QPalette::PlaceholderText);
        label->setContentsMargins(10, 0, 10, 0);
    }
    statusBar()->setSizeGripEnabled(false);
    statusBar()->addWidget(m_hint);
    statusBar()->addPermanentWidget(device);
    connect(m_service, &CaptionService::engineReady, device, [this, device](const QString& name) {
        // The reason for leaving a GPU may be long.
        const QString whole = tr("Running on the %1").arg(name);
        device->setText(whole.section(", since ", 0, 0));
        if (device->toolTip() != plainTooltip(whole) && device->text() != whole) {
            m_gpuOffer->tellOfCpu(name.section(", since ", 1));
        }
        device->setToolTip(plainTooltip(whole));
    });
    connect(m_service, &CaptionService::engineFailed, device, [device](const QString& cause) {
        device->setText(tr("No model is running"));
        device->setToolTip(plainTooltip(cause));
    });
}

void applyStudioLook(bool dark)
{
    QApplication::setStyle("Fusion");
    QApplication::setPalette(studioPalette(dark));
    for (QWidget* widget : QApplication::allWidgets()) {
        if (!widget->styleSheet().isEmpty()) { // Such a widget keeps the palette that it had when its sheet was set.
            widget->setStyleSheet(widget->styleSheet());
        }
    }
}

} // namespace cnm
