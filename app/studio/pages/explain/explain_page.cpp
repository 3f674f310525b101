#include "studio/pages/explain/explain_page.h"

#include "base/json/json.h"
#include "export/model_names.h"
#include "folder/photo_request.h"
#include "studio/pages/explain/edits/before_bar.h"
#include "studio/pages/explain/edits/names_panel.h"
#include "studio/pages/explain/model_panel.h"
#include "studio/pages/explain/photos/photo_shelf.h"
#include "studio/pages/explain/side_panel.h"
#include "studio/pages/explain/swapping/swap_panel.h"
#include "text/tokeniser.h"
#include "trace/trace_json.h"
#include "widgets/controls/card.h"
#include "widgets/controls/controls.h"
#include "widgets/controls/elided_label.h"
#include "widgets/trace/photo/narration_line.h"

#include <QButtonGroup>
#include <QDropEvent>
#include <QMimeData>
#include <QSplitter>
#include <QStackedWidget>
#include <QToolButton>

namespace cnm::inline studio_pages {
namespace {

constexpr int usualPanelWidth = 460;

bool hasAblation(const Trace& trace)
{
    return trace.words.empty() || !trace.words.front().ablation.regions.empty();
}

} // namespace

ExplainPage::ExplainPage(Workspace& workspace)
    : Page(workspace, tr("Explain"),
           tr("Drop or paste a photo · Space pauses · ← → step · W asks what if · S swaps · Z shows the whole model")),
      m_service(workspace.service), m_playback(new Playback(this)), m_whatIf(new WhatIf(m_playback, this)),
      m_shelf(new PhotoShelf), m_modelNotice(new NoticeBar), m_title(new ElidedLabel), m_influence(new QToolButton),
      m_photoView(new PhotoView(m_playback)), m_drawer(new BoxDrawer(m_photoView)), m_before(new BeforeBar(m_whatIf)),
      m_captionView(new CaptionView(m_playback)), m_transport(new TransportBar(m_playback)),
      m_modelPanel(new ModelPanel(m_playback, workspace.modelChoice.model)),
      m_attentionStrip(new AttentionStrip(m_playback)), m_swapPanel(new SwapPanel),
      m_side(new SidePanel(m_playback, m_whatIf, m_modelPanel, m_swapPanel)), m_overview(new OverviewView(m_playback)),
      m_wholeModel(new QToolButton), m_pictures(new QStackedWidget), m_splitter(new QSplitter), m_body(new QWidget),
      m_session(new SessionFile(
          workspace, "explain", [this] { return session(); }, this)),
      m_modelChoice(workspace.modelChoice), m_workingChoice(m_modelChoice)
{
    setAcceptDrops(true);
    m_modelNotice->setObjectName("modelNotice");
    m_captionView->setPlaceholder(tr("Open, drop or paste a photo"));
    layOut();
    connectWorkspace();
    connectService();
    connect(&m_shelf->strip(), &PhotoStrip::chosen, this, &ExplainPage::showPhoto);
    connectSwapping();
    connectEditing();

    // Otherwise the strip takes the focus, and with it chooses its first photo.
    m_photoView->setFocusPolicy(Qt::StrongFocus);
    m_photoView->setFocus();
    m_body->setFocusProxy(m_photoView);
    names().setTypedNames(workspace.preferences.ownNames);
}

QLayout* ExplainPage::layOutTools()
{
    m_title->setFont(sizedFont(font(), 12));
    m_title->setForegroundRole(QPalette::PlaceholderText);
    auto* row = new QHBoxLayout;
    row->setSpacing(2);
    row->addWidget(m_title, 1);
    const auto add = [&](QToolButton* tool, const QString& text, const QString& tip) {
        tool->setText(text);
        tool->setToolTip(tip);
        tool->setAutoRaise(true);
        row->addWidget(tool);
        return tool;
    };
    auto* boxes = new QButtonGroup(this);
    boxes->addButton(add(new QToolButton, tr("Attention"), tr("The boxes show where the model looked (U)")));
    boxes->addButton(add(m_influence, tr("Influence"),
                         tr("The boxes show how much of the word's probability is lost when each is hidden (U)")));
    for (QAbstractButton* choice : boxes->buttons()) {
        choice->setCheckable(true);
        choice->setChecked(choice != m_influence);
    }
    connect(m_influence, &QToolButton::toggled, this, [this](bool isOn) {
        m_playback->setShowsInfluence(isOn);
        if (const auto& trace = m_playback->frame().trace; isOn && (!trace || !hasAblation(*trace))) {
            findTrace();
        }
    });
    row->addSpacing(10);
    add(m_wholeModel, tr("Whole Model"), tr("See every part of the model at once, from the photo to the word (Z)"))
        ->setCheckable(true);
    connect(m_wholeModel, &QToolButton::toggled, this, &ExplainPage::showOverview);
    m_keep = add(new QToolButton, tr("Keep This Caption"),
                 tr("Make it this photo's caption on the Folder page (K). Page Down goes to the next photo."));
    m_keep->setAutoRaise(false);
    m_keep->hide();
    connect(m_keep, &QToolButton::clicked, this, &ExplainPage::keepCaption);
    return row;
}

void ExplainPage::layOut()
{
    auto* stage = new Card;
    stage->stack().addLayout(layOutTools());
    m_pictures->addWidget(m_photoView);
    m_pictures->addWidget(m_overview);
    stage->stack().addWidget(m_pictures, 1);
    stage->stack().addWidget(new NarrationLine(m_playback));
    stage->stack().addWidget(m_attentionStrip);
    stage->stack().addWidget(m_before);
    stage->stack().addWidget(m_captionView);
    stage->stack().addWidget(m_transport);
    auto* column = new QWidget;
    auto* centre = withoutMargins<QVBoxLayout>(column);
    centre->addWidget(&m_shelf->notice());
    centre->addWidget(m_modelNotice);
    centre->addWidget(stage, 1);

    m_splitter->addWidget(column);
    m_splitter->addWidget(m_side);
    m_splitter->setHandleWidth(8);
    m_splitter->setCollapsible(0, false);
    m_splitter->setStretchFactor(0, 1);
    m_splitter->setSizes({1, usualPanelWidth});
    m_splitter->handle(1)->setToolTip(tr("Drag to make the panel wider or narrower"));
    m_body->setAutoFillBackground(true);
    m_body->setLayout(rowOf({m_splitter}));
    m_body->layout()->setContentsMargins(6, 8, 10, 4);
    m_shelf->setContentsMargins(10, 8, 0, 0);
    auto* layout = withoutMargins<QHBoxLayout>(this, 0);
    layout->addWidget(m_shelf);
    layout->addWidget(m_body, 1);
    connect(m_overview, &OverviewView::chosen, this, &ExplainPage::openPart);
    connect(m_side, &SidePanel::typingEnded, m_photoView, qOverload<>(&QWidget::setFocus));
    connect(m_side, &SidePanel::wanted, this, [this] {
        m_wholeModel->setChecked(false);
        if (m_splitter->sizes().back() == 0) {
            m_splitter->setSizes({m_splitter->width() - usualPanelWidth, usualPanelWidth});
        }
    });
}

void ExplainPage::connectWorkspace()
{
    connect(m_shelf, &PhotoShelf::otherPageRequested, &workspace(), &Workspace::openRequested);
    connect(m_shelf, &PhotoShelf::opened, &workspace(), &Workspace::opened);
    connect(&workspace(), &Workspace::photoRequested, m_shelf, &PhotoShelf::browse);
    connect(&workspace(), &Workspace::neighbouringPhotoRequested, this,
            [this](int offset) { m_shelf->strip().chooseNeighbour(offset, true); });
    connect(&workspace(), &Workspace::cardRequested, this, [this](const FolderCard& card) {
        Q_EMIT showRequested();
        m_shelf->strip().showCard({.name = qText(card.file.filename()),
                                   .file = card.file,
                                   .credit = tr("from the folder"),
                                   .cardCaption = card.caption});
    });
    connect(&workspace(), &Workspace::wordRequested, this, [this](const KeptResult& result, int word) {
        Q_EMIT showRequested();
        m_shelf->strip().showCard({.name = result.title,
                                   .pasted = result.photo,
                                   .credit = tr("from a study"),
                                   .savedTrace = result.trace,
                                   .pastedName = "lent",
                                   .wordToShow = word});
    });
    connect(&workspace(), &Workspace::frameRequested, this, [this](const QImage& frame, const QString& name) {
        m_shelf->strip().showCard({.name = name,
                                   .pasted = frame,
                                   .pastedName = "frame-" + std::to_string(frame.cacheKey()),
                                   .isFrame = true});
        Q_EMIT showRequested();
    });
    connect(&workspace(), &Workspace::pairingRequested, this, [this](const ModelChoice& modelChoice) {
        Q_EMIT showRequested();
        if (m_entry.savedTrace) { // No model replaces it.
            m_shelf->strip().chooseNeighbour(1, true);
        }
        m_modelPanel->choose(titleOfModel(modelChoice.model), modelChoice.model);
        chooseModel(PairingCatalogue(modelChoice.model).choiceOf(modelChoice.backbone, modelChoice.attention));
    });
    connect(&workspace(), &Workspace::modelRequested, this,
            [this](const QString& title, const Path& model, const std::vector<Path>& photos) {
                Q_EMIT showRequested();
                m_modelPanel->choose(title, model);
                if (!photos.empty()) {
                    m_shelf->open(photos);
                }
            });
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
    connect(m_modelNotice, &NoticeBar::retryRequested, this, [this] { chooseModel(m_failedChoice); });
    connect(m_modelNotice, &NoticeBar::cancelRequested, this, [this] {
        m_service->cancel();
        showFailure(tr("The download is paused. It continues from where it stopped."));
    });
}

void ExplainPage::connectSwapping()
{
    const auto startAfresh = [this](const ModelChoice& modelChoice) {
        m_traces.clear(); // Training or fitting may have changed the files.
        m_swapPanel->endTryAll();
        chooseModel(modelChoice);
    };
    connect(m_modelPanel, &ModelPanel::modelChanged, this, [=, this] {
        m_workingChoice = {m_modelPanel->model()};
        play(nullptr);
        startAfresh(m_workingChoice);
    });
    connect(m_modelPanel, &ModelPanel::beamWidthChanged, this, [this] {
        m_swapPanel->endTryAll();
        play(nullptr);
        chooseModel(m_modelChoice);
    });
    connect(m_swapPanel, &SwapPanel::adaptersChanged, this, [=, this] { startAfresh(m_modelChoice); });
    connect(m_swapPanel, &SwapPanel::chosen, this, &ExplainPage::chooseModel);
    connect(m_swapPanel, &SwapPanel::tryAllCancelled, m_service, &CaptionService::cancelTryAll);
    connect(m_swapPanel, &SwapPanel::tryAllRequested, this,
            [this](const std::vector<ModelChoice>& cells, bool downloads) {
                m_service->tryAll(cells, request(), downloads);
            });
    connect(m_service, &CaptionService::downloadingToTry, m_swapPanel, &SwapPanel::showDownload);
    connect(m_service, &CaptionService::tried, this,
            [this](const ModelChoice& modelChoice, const std::shared_ptr<const Trace>& trace, const QString& failure) {
                if (trace) {
                    m_traces[{m_key, m_modelPanel->beamWidth(), modelChoice}] = trace;
                }
                m_swapPanel->addTried(modelChoice, trace ? QString::fromStdString(trace->caption()) : "", failure);
            });
    m_swapPanel->showChoice(m_modelChoice, m_modelPanel->beamWidth());
    m_swapPanel->setEnabled(false);
}

void ExplainPage::connectEditing()
{
    connect(m_whatIf, &WhatIf::changed, this, [this] {
        m_isEditFresh = true;
        findTrace();
    });
    connect(m_whatIf, &WhatIf::refused, this,
            [this](const QString& reason) { Q_EMIT workspace().statusMessage(tr("Not possible: %1").arg(reason)); });
    connect(m_drawer, &BoxDrawer::drawn, m_whatIf, &WhatIf::draw);
    connect(m_side, &SidePanel::drawingRequested, this, &ExplainPage::startDrawing);
    connect(&names(), &NamesPanel::namesChanged, this, [this](const std::vector<std::string>& names) {
        if (names != m_service->ownNames()) {
            m_service->setOwnNames(names);
            m_traces.clear();
            m_swapPanel->endTryAll();
            m_whatIf->leaveRun();
            findTrace();
        }
    });
    connect(m_side, &SidePanel::tabChanged, this, [this] {
        if (m_side->tab() == SidePanel::Check) {
            findTrace();
        }
        describeEveryRegion();
    });
    connect(m_photoView, &PhotoView::regionClicked, this, &ExplainPage::describeClicked);
    connect(m_playback, &Playback::traceChanged, this, [this] {
        if (const auto& trace = m_playback->frame().trace) {
            const bool canMeasure = hasAblation(*trace) || (!m_entry.savedTrace && trace->grid.cells() == 0);
            m_influence->setEnabled(canMeasure);
            if (!canMeasure) {
                m_influence->group()->buttons().front()->click();
            }
        }
        describeEveryRegion();
        m_captionView->markWords(m_before->compare(m_whatIf->unedited().get(), m_playback->frame().trace.get()));
    });
    m_photoView->setContextMenuPolicy(Qt::CustomContextMenu);
    connect(m_photoView, &QWidget::customContextMenuRequested, this, &ExplainPage::showRegionMenu);
}

NamesPanel& ExplainPage::names() const
{
    return m_side->names();
}

// On a small screen the photo needs the strip's room. Page Down and Ctrl+O still work, and the View menu has it back.
void ExplainPage::resizeEvent(QResizeEvent* event)
{
    constexpr int narrow = 1100;
    if (const bool isNarrow = width() < narrow;
        !event->oldSize().isValid() || isNarrow != (event->oldSize().width() < narrow)) {
        m_shelf->setVisible(!isNarrow);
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
    m_shelf->openMimeData(event->mimeData());
    event->setDropAction(Qt::CopyAction);
    event->accept();
}

void ExplainPage::showPhoto(int key, const PhotoEntry& entry, const Photo& photo)
{
    m_key = key;
    m_entry = entry;
    m_photo = photo;
    m_awaitsCard = entry.cardCaption.has_value();
    m_keep->setVisible(m_awaitsCard);
    m_isEditFresh = false;
    m_whatIf->choosePhoto(entry.savedTrace ? "" : entry.identity());
    if (m_awaitsCard) { // Its earlier edits are then a Redo away.
        const QSignalBlocker quiet(m_whatIf);
        m_whatIf->history().setIndex(0);
    }
    if (m_body->focusWidget() != nullptr && m_side->isAncestorOf(m_body->focusWidget())) {
        m_photoView->setFocus();
    }
    play(nullptr);
    m_side->setPhoto(photo.image);
    m_side->setEditable(!entry.savedTrace);
    m_photoView->setPhoto(photo.image);
    m_attentionStrip->setPhoto(photo.image);
    m_swapPanel->endTryAll();
    m_swapPanel->setEnabled(!entry.savedTrace);
    if (!photo.warning.empty()) {
        m_shelf->reportBadFile(entry.name + ": " + QString::fromStdString(photo.warning));
    }
    findTrace();
    if (entry.wordToShow) {
        m_playback->restOn(*entry.wordToShow);
    }
    if (!entry.savedTrace) {
        workspace().photo = {request().image, request().photoKey, photo};
        Q_EMIT workspace().photoChanged();
    }
}

void ExplainPage::chooseModel(const ModelChoice& modelChoice)
{
    m_modelChoice = modelChoice;
    m_isEditFresh = false;
    m_whatIf->leaveRun();
    m_swapPanel->showChoice(m_modelChoice, m_modelPanel->beamWidth());
    findTrace();
}

// The trace on show plays on until the next is there, since a swap may take a download, or fail.
void ExplainPage::findTrace()
{
    if (m_key < 0) {
        return;
    }
    m_session->touch();
    m_service->cancel();
    m_modelNotice->hide();
    m_title->setText(m_entry.credit.isEmpty() ? m_entry.name : m_entry.name + " · " + m_entry.credit);
    if (m_entry.savedTrace) {
        if (m_playback->frame().trace != m_entry.savedTrace) {
            play(m_entry.savedTrace);
        }
        return;
    }
    CaptionRequest wanted = request();
    wanted.edits = m_whatIf->edits();
    wanted.measuresAblation = wantsAblation();
    if (const auto known = wanted.edits == Edits() ? knownTrace() : nullptr) {
        showTrace(known);
        if (!wanted.measuresAblation || hasAblation(*known) || m_whatIf->edits() != Edits()) {
            return;
        }
    }
    m_captionView->setPlaceholder(tr("Loading the model…"));
    m_service->request(m_modelChoice, wanted);
}

bool ExplainPage::wantsAblation() const
{
    return m_side->tab() == SidePanel::Check || m_influence->isChecked();
}

std::shared_ptr<const Trace> ExplainPage::knownTrace()
{
    const int beamWidth = m_modelPanel->beamWidth();
    if (const auto known = m_traces.find({m_key, beamWidth, m_modelChoice}); known != m_traces.end()) {
        return known->second;
    }
    if (m_modelChoice == ModelChoice() && beamWidth == defaultBeamWidth && !m_entry.storedTrace.empty() &&
        m_service->ownNames().empty()) {
        try {
            return std::make_shared<const Trace>(readTrace(m_entry.storedTrace));
        } catch (const Error& error) {
            m_shelf->reportBadFile(error.what());
        }
    }
    return nullptr;
}

CaptionRequest ExplainPage::request() const
{
    return withPhoto(
        {.beamWidth = m_modelPanel->beamWidth(), .photoKey = std::to_string(m_key), .ownNames = m_service->ownNames()},
        m_entry.file.empty() ? m_entry.name.toStdString() : m_entry.file.string(), m_photo);
}

bool ExplainPage::goesOnToEdits(const std::shared_ptr<const Trace>& unedited)
{
    m_traces[{m_key, m_modelPanel->beamWidth(), m_modelChoice}] = unedited;
    const bool isNewRun = !m_whatIf->unedited();
    m_whatIf->standOn(unedited);
    if (const Words card = tokenise(m_entry.cardCaption.value_or(""));
        std::exchange(m_awaitsCard, false) && !card.empty() && card != singleWords(unedited->wordTexts())) {
        if (card.size() <= maxCaptionWords) {
            m_whatIf->beginWith(card);
            return true;
        }
        m_modelNotice->showNote(
            tr("The card's caption has more than %1 words, so this is the model's own.").arg(maxCaptionWords));
    }
    if (isNewRun && m_whatIf->edits() != Edits()) {
        findTrace();
        return true;
    }
    return false;
}

// A control that is disabled hands the focus on, perhaps to a text field, which would then swallow the shortcuts.
void ExplainPage::play(const std::shared_ptr<const Trace>& trace)
{
    const QPointer<QWidget> focused = m_body->focusWidget();
    m_overview->setPhoto(trace ? m_photo.image : QImage(), trace ? titleOfBackbone(trace->model.backbone) : QString());
    m_playback->setTrace(trace);
    if (m_body->focusWidget() != focused) {
        m_pictures->currentWidget()->setFocus();
    }
}

void ExplainPage::showTrace(const std::shared_ptr<const Trace>& trace)
{
    m_workingChoice = m_modelChoice;
    m_swapPanel->showChoice(m_modelChoice, m_modelPanel->beamWidth());
    if (trace->edits == Edits() && goesOnToEdits(trace)) {
        return;
    }
    m_isEditFresh = false;
    if (m_whatIf->leavesSomeOut()) {
        m_modelNotice->showNote(
            tr("This model cannot take all of the photo's edits. They come back with a model that can."));
    } else if (!trace->doubt().empty()) {
        m_modelNotice->showNote(qText(sentenceOf({trace->doubt()})));
    }
    // An edit or a check keeps the place, and shows the whole result at once. Anything else plays from its start.
    const TraceFrame before = m_playback->frame();
    const bool wasPlaying = m_playback->isPlaying();
    const bool keepsPlace =
        before.trace && before.trace->model == trace->model && (before.trace->edits != trace->edits || wantsAblation());
    play(trace);
    if (keepsPlace) {
        m_playback->seek(before.word);
        m_playback->revealAll();
        m_playback->setPlaying(wasPlaying && before.trace->edits == trace->edits);
    } else if (const auto word = std::exchange(m_wordToRestore, std::nullopt)) {
        m_playback->restOn(*word);
    } else if (std::exchange(m_isFirstLaunch, false)) {
        m_playback->pauseAt(typicalWordOf(m_playback->frame(), Module::Relation));
    }
}

void ExplainPage::showFailure(const QString& message)
{
    m_failedChoice = m_modelChoice;
    const bool isEdited = m_whatIf->unedited() && m_whatIf->edits() != Edits();
    if (isEdited && m_isEditFresh && m_playback->frame().trace) {
        m_whatIf->history().undo();
    } else if (isEdited) {
        m_whatIf->setAside();
        play(m_whatIf->unedited());
    }
    if (m_modelChoice != m_workingChoice) {
        chooseModel(m_workingChoice);
    }
    m_captionView->setPlaceholder(tr("No caption"));
    if (m_modelChoice == m_failedChoice || m_playback->frame().trace) {
        m_modelNotice->showMessage(message, true);
    } else {
        m_shelf->notice().showMessage(message); // The other bar is about to report on the cell that took over.
    }
}

} // namespace cnm::inline studio_pages
