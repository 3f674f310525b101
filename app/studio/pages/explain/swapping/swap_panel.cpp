#include "studio/pages/explain/swapping/swap_panel.h"

#include "base/plural.h"
#include "spec/catalogue.h"
#include "studio/pages/explain/swapping/adapter_fitter.h"
#include "widgets/controls/controls.h"

#include <QFileDialog>

namespace cnm::inline studio_pages {

SwapPanel::SwapPanel(Explanation& explanation)
    : m_explanation(explanation), m_matrix(new CellMatrix(CellCatalogue::rowTitles(), CellCatalogue::columnTitles())),
      m_tryAll(new QPushButton(tr("Try All"))), m_fit(new QPushButton(tr("Fit Adapter…"))), m_note(plainLabel({}, 10)),
      m_fitter(new AdapterFitter), m_offer(new NoticeBar("downloadOffer"))
{
    m_tryAll->setToolTip(
        tr("Caption this photo with every cell that is ready. It asks before it downloads the others."));
    m_fit->setToolTip(
        tr("Fit the chosen backbone to the captioner on a folder of your photos. It takes about 2,000 "
           "photos and a few minutes, and needs no captions. The result is used only if it measures better."));
    m_note->setForegroundRole(QPalette::PlaceholderText);
    auto* layout = withoutMargins<QVBoxLayout>(this, 4);
    layout->addWidget(m_matrix, 1);
    layout->addWidget(m_fitter);
    layout->addWidget(m_offer);
    layout->addLayout(rowOf({m_note, m_fit, m_tryAll}, m_note));

    connect(m_matrix, &CellMatrix::chosen, this, [this](int row, int column) {
        if (m_catalogue) {
            m_explanation.swapTo(m_catalogue->modelChoice((row * m_matrix->columnCount()) + column));
        }
    });
    connect(m_tryAll, &QPushButton::clicked, this, &SwapPanel::toggleTryAll);
    connect(m_offer, &NoticeBar::retryRequested, this, [this] { tryAll(true); });
    connect(m_offer, &NoticeBar::cancelRequested, this, &SwapPanel::toggleTryAll);
    connect(m_fit, &QPushButton::clicked, this, &SwapPanel::fitOrForget);
    connect(m_fitter, &AdapterFitter::ended, this, &SwapPanel::takeNewAdapters);
    connect(&explanation, &Explanation::choiceChanged, this, &SwapPanel::showChoice);
    connect(&explanation, &Explanation::surveyed, this, &SwapPanel::addTried);
    connect(&explanation, &Explanation::surveyOutdated, this, &SwapPanel::endTryAll);
    connect(&explanation, &Explanation::surveyDownloading, this, [this](const Progress& progress) {
        m_offer->showProgress(qText(progress.task), progress.done, progress.total);
        m_isDownloading = true;
    });
    setEnabled(false);
}

void SwapPanel::takeNewAdapters()
{
    reload();
    m_explanation.startAfresh();
}

void SwapPanel::showChoice()
{
    // A cell that was not ready may have been downloaded by now.
    const int index = m_catalogue ? m_catalogue->indexOf(m_explanation.modelChoice()) : -1;
    if (m_catalogue && index >= 0 && m_catalogue->isReady(index)) {
        refresh();
    } else if (isVisible()) {
        reload();
    }
}

void SwapPanel::showEvent(QShowEvent* /*event*/)
{
    reload();
}

void SwapPanel::reload()
{
    try {
        m_catalogue.emplace(m_explanation.modelChoice().model);
    } catch (const Error& error) {
        m_fitter->showMessage(error.what());
    }
    refresh();
}

void SwapPanel::refresh()
{
    if (!m_catalogue) {
        return;
    }
    std::vector<CellLabel> faces;
    for (int index = 0; index < m_catalogue->size(); ++index) {
        CellLabel& face = faces.emplace_back(m_catalogue->face(index, m_explanation.beamWidth()));
        if (const auto result = m_tried.find(m_catalogue->modelChoice(index)); result != m_tried.end()) {
            const auto& [caption, failure] = result->second;
            face.caption = caption;
            face.needsDownload = false;
            face.status = failure.isEmpty() ? face.status : tr("failed");
            face.tooltip += "\n" + (failure.isEmpty() ? "“" + caption + "”" : failure);
        }
    }
    const int chosen = m_catalogue->indexOf(m_explanation.modelChoice());
    m_matrix->setFaces(std::move(faces), chosen);
    const AdapterKind adapter = chosen >= 0 ? m_catalogue->adapter(chosen).kind : AdapterKind::None;
    m_fit->setText(adapter == AdapterKind::Own ? tr("Drop My Adapter") : tr("Fit Adapter…"));
    m_fit->setEnabled(adapter != AdapterKind::None && !m_fitter->isBusy());
    const QString whenIdle = m_tried.empty() ? tr("Try All") : tr("Show Scores");
    m_tryAll->setText(m_awaited > 0 ? tr("Stop") : whenIdle);
    m_note->setText(adapter == AdapterKind::Starter
                        ? tr("This backbone goes through the starter adapter, which is weaker than a fitted one.")
                        : tr("Our CIDEr-D with its 95% interval. A column shares one captioner, which hides most "
                             "interaction."));
}

void SwapPanel::toggleTryAll()
{
    m_offer->hide();
    if (m_awaited > 0) {
        m_awaited = 0;
        m_explanation.cancelSurvey();
    } else if (!m_tried.empty()) {
        m_tried.clear();
    } else {
        tryAll(false);
    }
    reload();
}

void SwapPanel::tryAll(bool downloads)
{
    m_isDownloading = false;
    m_offer->hide();
    if (!m_catalogue) {
        return;
    }
    std::vector<ModelChoice> modelChoices;
    for (int index = 0; index < m_catalogue->size(); ++index) {
        if ((downloads ? m_catalogue->isPossible(index) : m_catalogue->isReady(index)) &&
            !m_tried.contains(m_catalogue->modelChoice(index))) {
            modelChoices.push_back(m_catalogue->modelChoice(index));
        }
    }
    if (const auto missing = m_catalogue->missingBackbones(); !downloads && !missing.empty()) {
        int64_t bytes = 0;
        std::ranges::for_each(missing, [&](const std::string& name) { bytes += publishedWeights(name).bytes; });
        m_offer->showOffer(tr("The other cells need %1, about %L2 MB.")
                               .arg(qText(counted(std::ssize(missing), "more backbone")))
                               .arg((bytes + 500'000) / 1'000'000),
                           tr("Download"), tr("Not Now"));
    }
    m_awaited = modelChoices.size();
    m_explanation.survey(modelChoices, downloads);
    refresh();
}

void SwapPanel::endTryAll()
{
    m_offer->hide();
    m_awaited = 0;
    m_tried.clear();
    refresh();
}

void SwapPanel::addTried(const ModelChoice& modelChoice, const std::shared_ptr<const Trace>& trace,
                         const QString& failure)
{
    m_tried[modelChoice] = {trace ? qText(trace->caption()) : "", failure};
    m_awaited -= m_awaited > 0 ? 1 : 0;
    if (std::exchange(m_isDownloading, false)) {
        m_offer->hide();
        reload();
    } else {
        refresh();
    }
}

void SwapPanel::fitOrForget()
{
    if (!m_catalogue) {
        return;
    }
    const AdapterFile adapter = m_catalogue->adapter(m_catalogue->indexOf(m_explanation.modelChoice()));
    if (adapter.kind == AdapterKind::Own) {
        const Path aside = Path(adapter.file).replace_extension(".dropped.safetensors");
        std::error_code failure;
        std::filesystem::rename(adapter.file, aside, failure);
        m_fitter->showMessage(qText(failure ? adapter.file.string() + ": " + failure.message()
                                            : "Your adapter is set aside as " + aside.string()));
        takeNewAdapters();
        return;
    }
    const ModelChoice modelChoice = m_explanation.modelChoice();
    if (const QString folder = QFileDialog::getExistingDirectory(this, tr("Choose a Folder of Photos"));
        !folder.isEmpty()) {
        m_fitter->start(folder, modelChoice.backbone, modelChoice.model);
        refresh();
    }
}

} // namespace cnm::inline studio_pages
