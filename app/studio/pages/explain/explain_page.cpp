#include "studio/pages/explain/explain_page.h"

#include "base/json/json.h"
#include "export/model_names.h"
#include "studio/pages/explain/edits/before_bar.h"
#include "studio/pages/explain/edits/names_panel.h"
#include "studio/pages/explain/edits/part_edits.h"
#include "studio/pages/explain/model_panel.h"
#include "studio/pages/explain/photos/photo_shelf.h"
#include "studio/pages/explain/side_panel.h"
#include "studio/pages/explain/swapping/swap_panel.h"
#include "studio/pages/live/live_stage.h"
#include "widgets/controls/card.h"
#include "widgets/controls/elided_label.h"
#include "widgets/trace/photo/narration_line.h"

#include <QDropEvent>
#include <QMimeData>
#include <QSplitter>

namespace cnm::inline studio_pages {
namespace {

/// About as wide as the photo can use, in a window of the usual shape.
void splitFor(QSize photo, QSplitter& splitter)
{
    constexpr int whole = 10'000;
    const int share = std::clamp(qRound(0.46 * whole * photo.width() / std::max(1, photo.height())), 3600, 4400);
    splitter.setSizes({share, whole - share});
}

} // namespace

ExplainPage::ExplainPage(Workspace& workspace)
    : Page(workspace, tr("Explain"), tr("Drop or paste a photo · Space plays or pauses · ← → step through the words")),
      m_explanation(new Explanation(*workspace.service, workspace.modelChoice, this)),
      m_playback(&m_explanation->playback()), m_whatIf(&m_explanation->whatIf()), m_shelf(new PhotoShelf),
      m_modelNotice(new NoticeBar("modelNotice")), m_title(new ElidedLabel(11)), m_keep(new QToolButton),
      m_photoView(new PhotoView(m_playback)), m_drawer(new BoxDrawer(m_photoView)), m_before(new BeforeBar(m_whatIf)),
      m_captionView(new CaptionView(m_playback)), m_transport(new TransportBar(m_playback)),
      m_modelPanel(new ModelPanel(workspace.modelChoice.model)), m_swapPanel(new SwapPanel(*m_explanation)),
      m_side(new SidePanel(m_playback, m_whatIf, m_modelPanel, m_swapPanel)), m_splitter(new QSplitter),
      m_body(new QWidget), m_live(new LiveStage(workspace, m_body)),
      m_session(new SessionFile(workspace, "explain", this, [this] { return session(); }))
{
    setAcceptDrops(true);
    m_captionView->setPlaceholder(tr("Open, drop or paste a photo"));
    layOut();
    addKeys();
    connectWorkspace();
    connectLive();
    connectExplanation();
    connect(&m_shelf->strip(), &PhotoStrip::chosen, this, &ExplainPage::showPhoto);
    connectEditing();

    m_photoView->setFocusPolicy(Qt::StrongFocus);
    m_body->setFocusProxy(m_photoView);
    names().setTypedNames(workspace.preferences.ownNames);
}

void ExplainPage::layOut()
{
    m_title->setAlignment(Qt::AlignCenter);
    m_keep->setText(tr("Keep This Caption"));
    m_keep->setToolTip(
        tr("Make it this photo's caption on the Folder page (Ctrl+K). Page Down goes to the next photo."));
    m_keep->hide();
    connect(m_keep, &QToolButton::clicked, this, &ExplainPage::keepCaption);
    auto* photoSide = new QWidget;
    addTo(withoutMargins<QVBoxLayout>(photoSide, 2), {{m_photoView, 1}, rowOf({{m_title, 1}, m_keep})});
    m_splitter->addWidget(photoSide);
    m_splitter->addWidget(m_side);
    m_splitter->setHandleWidth(20);
    m_splitter->setCollapsible(0, false);
    m_splitter->handle(1)->setToolTip(tr("Drag to give the photo more or less room"));
    splitFor({1, 1}, *m_splitter);
    connect(m_splitter, &QSplitter::splitterMoved, this, [this] { m_isSplitByHand = true; });

    auto* stage = new Card;
    auto* narration = new NarrationLine(m_playback);
    auto* underPhoto = rowOf({{narration, 1}, m_transport});
    underPhoto->insertSpacing(0, m_transport->sizeHint().width() / 2);
    stage->stack().setContentsMargins(12, 10, 14, 4);
    stage->add({{m_splitter, 1}, m_before, m_captionView, underPhoto});
    m_body->setAutoFillBackground(true);
    addTo(withMargins<QVBoxLayout>(m_body, {4, 8, 10, 2}), {&m_shelf->notice(), m_modelNotice, {stage, 1}});
    m_shelf->setContentsMargins(10, 8, 0, 0);
    auto* layout = withoutMargins<QHBoxLayout>(this, 0);
    auto* photos = new QWidget; // A moving picture's timeline takes its place.
    withoutMargins<QHBoxLayout>(photos)->addWidget(m_shelf);
    connect(m_live, &LiveStage::stateChanged, photos, [=, this] { photos->setVisible(!m_live->hasSource()); });
    addTo(layout, {photos, {m_live, 1}});
    connect(m_side, &SidePanel::typingEnded, m_photoView, qOverload<>(&QWidget::setFocus));
    connect(m_side, &SidePanel::viewChanged, this, [this] {
        if (m_splitter->isVisible() && m_splitter->sizes().back() == 0) {
            splitFor(m_explanation->photo().image.size(), *m_splitter);
        }
    });
}

void ExplainPage::connectWorkspace()
{
    connect(m_shelf, &PhotoShelf::otherPageRequested, &workspace(), &Workspace::openRequested);
    connect(m_shelf, &PhotoShelf::opened, &workspace(), &Workspace::opened);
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
    connect(&workspace(), &Workspace::cellRequested, this, [this](const ModelChoice& modelChoice) {
        Q_EMIT showRequested();
        if (entry().savedTrace) { // No model replaces it.
            m_shelf->strip().chooseNeighbour(1, true);
        }
        m_modelPanel->choose(titleOfModel(modelChoice.model), modelChoice.model);
        m_explanation->swapTo(CellCatalogue(modelChoice.model).choiceOf(modelChoice.backbone, modelChoice.attention));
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

void ExplainPage::connectLive()
{
    connect(m_shelf, &PhotoShelf::cameraRequested, m_live, &LiveStage::openCamera);
    connect(&workspace(), &Workspace::cameraRequested, this, [this] {
        Q_EMIT showRequested();
        m_live->openCamera();
    });
    connect(m_live, &LiveStage::paused, this, [this](const QImage& frame, const QString& name) {
        m_shelf->strip().showCard({.name = name,
                                   .pasted = frame,
                                   .pastedName = "frame-" + std::to_string(frame.cacheKey()),
                                   .isFrame = true});
    });
    connect(m_live, &LiveStage::stateChanged, this, [this, usualHint = hint()] {
        commands().setEnabled(!m_live->isRunning()); // They would act on a photo that is out of sight.
        const QString liveHint = m_live->isRunning()
                                     ? tr("Space pauses the picture and explains it · nothing is written to disk")
                                     : tr("Shift+Space resumes the picture · ← → step through the words");
        setHint(m_live->hasSource() ? liveHint : usualHint);
    });
}

QWidget* ExplainPage::slide() const
{
    return m_live;
}

void ExplainPage::connectExplanation()
{
    connect(m_explanation, &Explanation::changed, m_session, &SessionFile::touch);
    connect(m_explanation, &Explanation::changed, m_modelNotice, &QWidget::hide);
    connect(m_explanation, &Explanation::waiting, m_captionView, &CaptionView::setPlaceholder);
    connect(m_explanation, &Explanation::downloading, this, [this](const Progress& progress) {
        m_captionView->setPlaceholder(tr("Fetching the pretrained networks, this once…"));
        m_modelNotice->showProgress(qText(progress.task), progress.done, progress.total);
    });
    connect(m_explanation, &Explanation::looking, this, [this] {
        m_modelNotice->hide();
        m_captionView->setPlaceholder(tr("Looking at the photo…"));
    });
    connect(m_explanation, &Explanation::noted, m_modelNotice, &NoticeBar::showNote);
    connect(m_explanation, &Explanation::failed, this,
            [this](const QString& message) { m_modelNotice->showMessage(message, true); });
    connect(m_explanation, &Explanation::troubled, m_shelf, &PhotoShelf::reportBadFile);
    connect(m_explanation, &Explanation::began, this, &ExplainPage::findFirstWord);
    connect(m_modelNotice, &NoticeBar::retryRequested, m_explanation, &Explanation::retry);
    connect(m_modelNotice, &NoticeBar::cancelRequested, m_explanation, &Explanation::pauseDownload);
    connect(m_modelPanel, &ModelPanel::modelChanged, this, [this] { m_explanation->openModel(m_modelPanel->model()); });
    connect(m_modelPanel, &ModelPanel::beamWidthChanged, this,
            [this] { m_explanation->setBeamWidth(m_modelPanel->beamWidth()); });
}

void ExplainPage::connectEditing()
{
    connect(m_whatIf, &WhatIf::refused, this,
            [this](const QString& reason) { Q_EMIT workspace().statusMessage(tr("Not possible: %1").arg(reason)); });
    connect(m_drawer, &BoxDrawer::drawn, m_whatIf, &WhatIf::draw);
    connect(&names(), &NamesPanel::namesChanged, m_explanation, &Explanation::setOwnNames);
    connect(m_side, &SidePanel::viewChanged, this, &ExplainPage::followView);
    connect(m_whatIf, &WhatIf::drawingRequested, this, &ExplainPage::startDrawing);
    connect(m_photoView, &PhotoView::regionClicked, this, &ExplainPage::takeClickOn);
    connect(m_photoView, &PhotoView::menuRequested, this,
            [this](int region, QPoint point) { offerEdits({.region = region}, point, *m_whatIf, *m_playback); });
    connect(m_captionView, &CaptionView::wordClicked, this, [this](Qt::MouseButton button, QPoint point) {
        if (m_side->view() == SideView::WhatIf || button == Qt::RightButton) {
            offerEdits({ModelPart::Word}, point, *m_whatIf, *m_playback);
        }
    });
    connect(m_playback, &Playback::traceChanged, this, [this] {
        const auto& trace = m_playback->frame().trace;
        const ModelChoice& choice = m_explanation->workingChoice();
        const bool isSwapped = trace && (entry().savedTrace || choice != ModelChoice{choice.model});
        m_modelPanel->nameCell(isSwapped ? titleOfCell(trace->model.backbone, trace->model.attention) : QString());
        m_playback->setOutlinesAll(m_side->view() == SideView::Names);
        describeEveryRegion();
        m_captionView->markWords(m_before->compare(m_whatIf->unedited().get(), trace.get()));
    });
}

NamesPanel& ExplainPage::names() const
{
    return m_side->parts().names();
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
    m_live->stop();
    m_shelf->openMimeData(event->mimeData());
    event->setDropAction(Qt::CopyAction);
    event->accept();
}

void ExplainPage::showPhoto(int key, const PhotoEntry& entry, const Photo& photo)
{
    if (m_explanation->hasPhoto() && !entry.isFrame) { // The first photo comes unasked, also after --camera.
        m_live->stop();
    }
    if (m_body->focusWidget() != nullptr && m_side->isAncestorOf(m_body->focusWidget())) {
        m_photoView->setFocus();
    }
    m_title->setText(entry.credit.isEmpty() ? entry.name : entry.name + " · " + entry.credit);
    m_keep->setVisible(entry.cardCaption.has_value());
    if (!m_isSplitByHand) {
        splitFor(photo.image.size(), *m_splitter);
    }
    m_side->setPhoto(photo.image);
    m_photoView->setPhoto(photo.image);
    m_swapPanel->setEnabled(!entry.savedTrace);
    if (!photo.warning.empty()) {
        m_shelf->reportBadFile(entry.name + ": " + qText(photo.warning));
    }
    m_explanation->showPhoto(key, entry, photo);
    if (!entry.savedTrace) {
        const CaptionRequest request = m_explanation->request();
        workspace().photo = {request.image, request.photoKey, photo};
        Q_EMIT workspace().photoChanged();
    }
}

void ExplainPage::followView()
{
    m_playback->setOutlinesAll(m_side->view() == SideView::Names);
    m_playback->setShowsInfluence(m_side->view() == SideView::Check);
    m_playback->setAttentionHead(allHeads);
    m_explanation->setWantsAblation(m_side->view() == SideView::Check);
    describeEveryRegion();
}

void ExplainPage::findFirstWord()
{
    if (const auto word = std::exchange(m_wordToRestore, std::nullopt)) {
        m_playback->restOn(*word);
    }
}

} // namespace cnm::inline studio_pages
