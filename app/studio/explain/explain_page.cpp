#include "studio/explain/explain_page.h"

#include "base/resources.h"
#include "studio/explain/model_panel.h"
#include "studio/explain/photo_strip.h"
#include "studio/explain/swap_panel.h"
#include "studio/model_names.h"
#include "trace/trace_json.h"
#include "widgets/attention_strip.h"
#include "widgets/candidates_view.h"
#include "widgets/caption_view.h"
#include "widgets/card.h"
#include "widgets/controller_diagram.h"
#include "widgets/narration_line.h"
#include "widgets/notice_bar.h"
#include "widgets/photo_view.h"
#include "widgets/transport_bar.h"
#include "widgets/weights_chart.h"

#include <QClipboard>
#include <QDropEvent>
#include <QFileDialog>
#include <QGuiApplication>
#include <QMenu>
#include <QMimeData>
#include <QPushButton>
#include <QStackedWidget>
#include <QTabBar>
#include <QToolButton>

namespace cnm {
namespace {

constexpr int sidePanelWidth = 356;
constexpr int matrixPanelWidth = 580;
constexpr int listedBadFiles = 3;

std::vector<Path> localFiles(const QList<QUrl>& urls)
{
    std::vector<Path> files;
    for (const QUrl& url : urls) {
        if (url.isLocalFile()) {
            files.emplace_back(url.toLocalFile().toStdString());
        }
    }
    return files;
}

} // namespace

ExplainPage::ExplainPage(CaptionService* service, const std::string& model)
    : m_service(service), m_playback(new Playback(this)), m_strip(new PhotoStrip), m_fileNotice(new NoticeBar),
      m_modelNotice(new NoticeBar), m_title(new QLabel), m_photoView(new PhotoView(m_playback)),
      m_captionView(new CaptionView(m_playback)), m_transport(new TransportBar(m_playback)),
      m_modelPanel(new ModelPanel(m_playback, model)), m_attentionStrip(new AttentionStrip(m_playback)),
      m_swapPanel(new SwapPanel), m_sideTabs(new QTabBar), m_cell{model}, m_workingCell{model}
{
    setAcceptDrops(true);
    m_fileNotice->setObjectName("fileNotice");
    m_modelNotice->setObjectName("modelNotice");
    m_captionView->setPlaceholder(tr("Open, drop or paste a photo"));
    layOut();
    connectService();
    connect(m_strip, &PhotoStrip::chosen, this, &ExplainPage::showPhoto);
    connect(m_strip, &PhotoStrip::failed, this, &ExplainPage::reportBadFile);
    connectSwapping();
    // Otherwise the strip takes the focus, and with it chooses its first photo.
    m_photoView->setFocusPolicy(Qt::StrongFocus);
    m_photoView->setFocus();
}

void ExplainPage::layOut()
{
    auto* openButton = new QPushButton(tr("Open…"));
    openButton->setToolTip(tr("Open photos (Ctrl+O). You can also drop or paste them."));
    openButton->setFixedSize(106, 32);
    connect(openButton, &QPushButton::clicked, this, &ExplainPage::browse);
    auto* left = new QVBoxLayout;
    left->addWidget(openButton);
    left->addWidget(m_strip);

    m_title->setTextFormat(Qt::PlainText);
    m_title->setFont(sizedFont(font(), 12));
    m_title->setForegroundRole(QPalette::PlaceholderText);
    m_title->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
    auto* stage = new Card;
    auto* pinButton = new QToolButton;
    pinButton->setText(tr("Pin"));
    pinButton->setToolTip(tr("Pin this result to the Compare page (P)"));
    pinButton->setAutoRaise(true);
    connect(pinButton, &QToolButton::clicked, this, &ExplainPage::pin);
    auto* top = new QHBoxLayout;
    top->addWidget(m_title, 1);
    top->addWidget(pinButton);
    stage->stack().addLayout(top);
    stage->stack().addWidget(m_photoView, 1);
    stage->stack().addWidget(new NarrationLine(m_playback));
    stage->stack().addWidget(m_attentionStrip);
    stage->stack().addWidget(m_captionView);
    stage->stack().addWidget(m_transport);
    auto* centre = new QVBoxLayout;
    centre->addWidget(m_fileNotice);
    centre->addWidget(m_modelNotice);
    centre->addWidget(stage, 1);

    auto* layout = new QHBoxLayout(this);
    layout->setContentsMargins(10, 8, 10, 0);
    layout->setSpacing(8);
    layout->addLayout(left);
    layout->addLayout(centre, 1);
    layout->addWidget(layOutSidePanel());
}

QWidget* ExplainPage::layOutSidePanel()
{
    auto* inside = new QWidget;
    auto* cards = new QVBoxLayout(inside);
    cards->setContentsMargins({});
    cards->addWidget(new Card(tr("Which module spoke"), new ControllerDiagram(m_playback)), 4);
    cards->addWidget(new Card(tr("Next-word candidates"), new CandidatesView(m_playback)), 3);
    cards->addWidget(new Card(tr("Weights along the sentence"), new WeightsChart(m_playback)), 5);
    auto* views = new QStackedWidget;
    views->addWidget(inside);
    views->addWidget(new Card({}, m_swapPanel));
    m_sideTabs->addTab(tr("Inside the model"));
    m_sideTabs->addTab(tr("Swap backbone, attention"));
    m_sideTabs->setFocusPolicy(Qt::NoFocus);
    m_sideTabs->setDrawBase(false);

    auto* panel = new QWidget;
    auto* layout = new QVBoxLayout(panel);
    layout->setContentsMargins({});
    layout->setSpacing(4);
    layout->addWidget(new Card({}, m_modelPanel));
    layout->addWidget(m_sideTabs);
    layout->addWidget(views, 1);
    panel->setFixedWidth(sidePanelWidth);
    connect(m_sideTabs, &QTabBar::currentChanged, panel, [=](int tab) {
        views->setCurrentIndex(tab);
        panel->setFixedWidth(tab == 0 ? sidePanelWidth : matrixPanelWidth);
    });
    return panel;
}

void ExplainPage::connectService()
{
    connect(m_service, &CaptionService::downloading, this, [this](const QString& task, qint64 done, qint64 total) {
        m_captionView->setPlaceholder(tr("Fetching the pretrained networks, this once…"));
        m_modelNotice->showProgress(task, done, total);
    });
    connect(m_service, &CaptionService::captioning, this, [this] {
        m_modelNotice->hide();
        m_captionView->setPlaceholder(tr("Looking at the photo…"));
    });
    connect(m_service, &CaptionService::captioned, this, &ExplainPage::showTrace);
    connect(m_service, &CaptionService::failed, this, &ExplainPage::showFailure);
    connect(m_service, &CaptionService::engineFailed, this, &ExplainPage::showFailure);
    connect(m_modelNotice, &NoticeBar::retryRequested, this, [this] { chooseCell(m_failedCell); });
    connect(m_modelNotice, &NoticeBar::cancelRequested, this, [this] {
        m_service->cancel();
        showFailure(tr("The download is paused. It continues from where it stopped."));
    });
}

void ExplainPage::connectSwapping()
{
    const auto startAfresh = [this](const Cell& cell) {
        m_traces.clear(); // Training or fitting may have changed the files.
        m_swapPanel->endSurvey();
        chooseCell(cell);
    };
    connect(m_modelPanel, &ModelPanel::modelChanged, this, [=, this] {
        m_workingCell = {m_modelPanel->model()};
        m_playback->setTrace(nullptr);
        startAfresh(m_workingCell);
    });
    connect(m_modelPanel, &ModelPanel::beamWidthChanged, this, [this] {
        m_swapPanel->endSurvey();
        m_playback->setTrace(nullptr);
        chooseCell(m_cell);
    });
    connect(m_swapPanel, &SwapPanel::adaptersChanged, this, [=, this] { startAfresh(m_cell); });
    connect(m_swapPanel, &SwapPanel::chosen, this, &ExplainPage::chooseCell);
    connect(m_swapPanel, &SwapPanel::surveyCancelled, m_service, &CaptionService::cancelSurvey);
    connect(m_swapPanel, &SwapPanel::surveyRequested, this,
            [this](const std::vector<Cell>& cells) { m_service->survey(cells, request()); });
    connect(m_service, &CaptionService::surveyed, this,
            [this](const Cell& cell, const std::shared_ptr<const Trace>& trace, const QString& failure) {
                if (trace) {
                    m_traces[{m_key, m_modelPanel->beamWidth(), cell}] = trace;
                }
                m_swapPanel->addSurveyed(cell, trace ? QString::fromStdString(trace->caption()) : "", failure);
            });
    m_swapPanel->showCell(m_cell, m_modelPanel->beamWidth());
    m_swapPanel->setEnabled(false);
}

void ExplainPage::fillMenus(QMenu* file, QMenu* playback, QMenu* view)
{
    file->addAction(tr("&Open Photos…"), QKeySequence::Open, this, &ExplainPage::browse);
    file->addAction(tr("&Paste Photo"), QKeySequence::Paste, this,
                    [this] { openMimeData(QGuiApplication::clipboard()->mimeData()); });
    file->addAction(tr("&Copy Caption"), this, &ExplainPage::copyCaption)
        ->setShortcuts({Qt::Key_C, QKeySequence::Copy});
    file->addAction(tr("P&in to Compare"), Qt::Key_P, this, &ExplainPage::pin);
    file->addSeparator();
    file->addAction(tr("&Next Photo"), Qt::Key_PageDown, this, [this] { m_strip->chooseNeighbour(1); });
    file->addAction(tr("Pre&vious Photo"), Qt::Key_PageUp, this, [this] { m_strip->chooseNeighbour(-1); });
    playback->addActions(m_transport->actions());
    view->addAction(tr("Zoom &In"), this, [this] { m_photoView->zoomBy(1.4); })
        ->setShortcuts({Qt::Key_Plus, Qt::Key_Equal});
    view->addAction(tr("Zoom &Out"), Qt::Key_Minus, this, [this] { m_photoView->zoomBy(1 / 1.4); });
    view->addAction(tr("&Fit"), Qt::Key_0, m_photoView, &PhotoView::fit);
    QMenu* pan = view->addMenu(tr("&Pan"));
    for (const auto& [name, key, step] :
         {std::tuple(tr("Left"), Qt::Key_Left, QPointF(80, 0)), std::tuple(tr("Right"), Qt::Key_Right, QPointF(-80, 0)),
          std::tuple(tr("Up"), Qt::Key_Up, QPointF(0, 80)), std::tuple(tr("Down"), Qt::Key_Down, QPointF(0, -80))}) {
        pan->addAction(name, Qt::SHIFT | key, this, [this, pixels = step] { m_photoView->panBy(pixels); });
    }
    view->addSeparator();
    view->addAction(tr("Next &Region"), Qt::Key_R, this, [this] {
        const TraceFrame& frame = m_playback->frame();
        const bool hasNext = frame.trace && frame.hoveredRegion + 1 < std::ssize(frame.trace->regions);
        m_playback->setHoveredRegion(hasNext ? frame.hoveredRegion + 1 : noRegion);
    });
    view->addAction(tr("Next Attention Head"), Qt::Key_A, this, [this] {
        const int next = m_playback->frame().attentionHead + 1;
        m_playback->setAttentionHead(m_attentionStrip->headRect(next).isEmpty() ? allHeads : next);
    });
    view->addActions(m_modelPanel->actions());
    view->addAction(tr("&Swap Backbone and Attention"), Qt::Key_S, this,
                    [this] { m_sideTabs->setCurrentIndex(1 - m_sideTabs->currentIndex()); });
}

void ExplainPage::start(const std::vector<Path>& files)
{
    try {
        m_strip->add(readExamples(resourceFolder() / "examples"), files.empty());
    } catch (const Error& error) {
        reportBadFile(error.what());
    }
    if (!files.empty()) {
        open(files);
    }
}

void ExplainPage::open(const std::vector<Path>& files)
{
    m_fileNotice->hide();
    std::vector<PhotoEntry> entries;
    for (const Path& file : files) {
        try {
            entries.push_back(entryOfFile(file));
        } catch (const Error& error) {
            reportBadFile(error.what());
        }
    }
    m_strip->add(entries, true);
}

void ExplainPage::openModel(const QString& title, const Path& model)
{
    m_modelPanel->choose(title, model);
}

void ExplainPage::browse()
{
    const QString filters =
        tr("Photos (*.jpg *.jpeg *.jfif *.png *.webp *.tif *.tiff *.bmp *.gif);;Traces (*.json);;All files (*)");
    if (const auto files = localFiles(QFileDialog::getOpenFileUrls(this, tr("Open Photos"), {}, filters));
        !files.empty()) {
        open(files);
    }
}

void ExplainPage::openMimeData(const QMimeData* mime)
{
    m_fileNotice->hide();
    if (const auto files = mime != nullptr ? localFiles(mime->urls()) : std::vector<Path>(); !files.empty()) {
        open(files);
    } else if (const auto image = mime != nullptr ? mime->imageData().value<QImage>() : QImage(); !image.isNull()) {
        m_strip->add({{.name = tr("Pasted photo"), .pasted = image}}, true);
    } else {
        reportBadFile(
            tr("That holds no picture and no file on this computer. Copy the picture itself, or save it first."));
    }
}

void ExplainPage::dragEnterEvent(QDragEnterEvent* event)
{
    if (event->mimeData()->hasUrls() || event->mimeData()->hasImage()) {
        event->setDropAction(Qt::CopyAction); // A move would let the source delete the photo.
        event->accept();
    }
}

void ExplainPage::dropEvent(QDropEvent* event)
{
    openMimeData(event->mimeData());
    event->setDropAction(Qt::CopyAction);
    event->accept();
}

void ExplainPage::copyCaption()
{
    if (const auto& trace = m_playback->frame().trace) {
        const QString sentence = QString::fromStdString(trace->sentence());
        QGuiApplication::clipboard()->setText(sentence);
        Q_EMIT statusMessage(tr("Copied: %1").arg(sentence));
    }
}

void ExplainPage::pin()
{
    if (const auto& trace = m_playback->frame().trace) {
        const ModelIdentity& model = trace->model;
        QStringList parts{titleOfPairing(model.backbone, model.attention) +
                              (model.adapter == "starter" ? tr(" (starter adapter)") : ""),
                          QString::fromStdString(model.name), m_entry.name};
        if (!m_entry.savedTrace) {
            parts.insert(2, tr("beam %1").arg(m_modelPanel->beamWidth()));
        }
        Q_EMIT pinRequested(parts.join(" · "), m_photo.image, trace);
    }
}

void ExplainPage::showPhoto(int key, const PhotoEntry& entry, const Photo& photo)
{
    m_key = key;
    m_entry = entry;
    m_photo = photo;
    m_playback->setTrace(nullptr);
    m_photoView->setPhoto(photo.image);
    m_attentionStrip->setPhoto(photo.image);
    m_swapPanel->endSurvey();
    m_swapPanel->setEnabled(!entry.savedTrace);
    if (!photo.warning.empty()) {
        reportBadFile(entry.name + ": " + QString::fromStdString(photo.warning));
    }
    findTrace();
}

void ExplainPage::chooseCell(const Cell& cell)
{
    m_cell = cell;
    m_swapPanel->showCell(m_cell, m_modelPanel->beamWidth());
    findTrace();
}

// The trace on show plays on until the next is there, since a swap may take a download, or fail.
void ExplainPage::findTrace()
{
    if (m_key < 0) {
        return;
    }
    m_service->cancel();
    m_modelNotice->hide();
    m_title->setText(m_entry.credit.isEmpty() ? m_entry.name : m_entry.name + " · " + m_entry.credit);
    if (m_entry.savedTrace) {
        Trace trace = *m_entry.savedTrace;
        trace.placeIn(trace.image, m_photo.originalSize.width(), m_photo.originalSize.height());
        showTrace(std::make_shared<const Trace>(std::move(trace)));
        return;
    }
    const int beamWidth = m_modelPanel->beamWidth();
    if (const auto known = m_traces.find({m_key, beamWidth, m_cell}); known != m_traces.end()) {
        showTrace(known->second);
        return;
    }
    if (m_cell == Cell() && beamWidth == defaultBeamWidth && !m_entry.storedTrace.empty()) {
        try {
            showTrace(std::make_shared<const Trace>(readTrace(m_entry.storedTrace)));
            return;
        } catch (const Error& error) {
            reportBadFile(error.what());
        }
    }
    m_captionView->setPlaceholder(tr("Loading the model…"));
    m_service->request(m_cell, request());
}

CaptionRequest ExplainPage::request() const
{
    return {.image = m_entry.file.empty() ? m_entry.name.toStdString() : m_entry.file.string(),
            .width = m_photo.originalSize.width(),
            .height = m_photo.originalSize.height(),
            .pixels = pixelSource(m_photo),
            .beamWidth = m_modelPanel->beamWidth(),
            .photoKey = std::to_string(m_key)};
}

void ExplainPage::showTrace(const std::shared_ptr<const Trace>& trace)
{
    m_traces[{m_key, m_modelPanel->beamWidth(), m_cell}] = trace;
    m_workingCell = m_cell;
    m_swapPanel->showCell(m_cell, m_modelPanel->beamWidth());
    if (trace->detectedCount() == 0 && trace->grid.cells() == 0) {
        m_modelNotice->showMessage(tr("The detector recognised no object here, so the caption is mostly a guess."));
    }
    m_playback->setTrace(trace);
}

void ExplainPage::showFailure(const QString& message)
{
    m_failedCell = m_cell;
    if (m_cell != m_workingCell) {
        chooseCell(m_workingCell);
    }
    m_captionView->setPlaceholder(tr("No caption"));
    if (m_cell == m_failedCell || m_playback->frame().trace) {
        m_modelNotice->showMessage(message, true);
    } else {
        m_fileNotice->showMessage(message); // The other bar is about to report on the cell that took over.
    }
}

void ExplainPage::reportBadFile(const QString& message)
{
    if (m_fileNotice->isHidden()) {
        m_badFiles.clear();
    }
    m_badFiles << message;
    QStringList lines = m_badFiles.mid(0, listedBadFiles);
    if (m_badFiles.size() > listedBadFiles) {
        lines << tr("…and %1 more; point here for the list.").arg(m_badFiles.size() - listedBadFiles);
    }
    m_fileNotice->setToolTip(plainTooltip(m_badFiles.join('\n')));
    m_fileNotice->showMessage(lines.join('\n'));
}

} // namespace cnm
