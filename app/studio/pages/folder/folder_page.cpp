#include "studio/pages/folder/folder_page.h"

#include "base/json/json.h"
#include "base/plural.h"
#include "folder/review.h"
#include "studio/pages/folder/captioning_bar.h"
#include "studio/pages/folder/patterns_view.h"
#include "studio/pages/folder/review/caption_editor.h"
#include "studio/pages/folder/review/review_filter.h"
#include "studio/pages/folder/thumbnail_grid.h"
#include "text/photo_names.h"

#include <QFileDialog>

namespace cnm::inline studio_pages {

FolderPage::FolderPage(Workspace& workspace)
    : Page(workspace, tr("Folder"),
           tr("Enter approves · Tab and a number fix a word · typing replaces · Ctrl+Enter explains · Ctrl+S saves")),
      m_notice(new SavingBar), m_model(new FolderModel(this)), m_history(new ReviewHistory(m_model, this)),
      m_captioning(new CaptioningBar(workspace.service, m_model)), m_subfolders(new QCheckBox(tr("With subfolders"))),
      m_summary(faintLabel()), m_search(named(new QLineEdit, tr("Search"))), m_order(named(new QComboBox, tr("Order"))),
      m_filter(new ReviewFilter), m_tabs(new QTabWidget), m_grid(new ThumbnailGrid), m_patterns(new PatternsView),
      m_problems(named(new QListWidget, tr("Skipped files and problems"))),
      m_editor(new CaptionEditor(workspace, m_model, m_history)), m_side(new Card({}, m_editor)), m_large(new Card),
      m_bottom(new QWidget), m_session(new SessionFile(workspace, "folder", this, [this] { return session(); }))
{
    m_notice->setObjectName("folderNotice");
    m_side->setFixedWidth(420);
    m_editor->addControls(reviewButtons());
    auto* photos = new QWidget;
    addTo(withoutMargins<QHBoxLayout>(photos), {m_grid, m_side});
    m_tabs->setDocumentMode(true);
    m_tabs->tabBar()->setAccessibleName(tr("Views of the folder"));
    m_tabs->addTab(photos, tr("Photos"));
    m_tabs->addTab(m_large, tr("Review"));
    m_tabs->addTab(m_patterns, tr("Patterns"));
    m_tabs->addTab(m_problems, tr("Skipped"));
    m_tabs->setCornerWidget(m_filter);

    auto* save = new QPushButton(tr("Save Captions"));
    save->setMenu(new QMenu(save));
    fillSaveMenu(save->menu());
    m_bottom->setLayout(
        rowOf({m_captioning, save, button(tr("Fine-tune on Corrections"), this, [this] { fineTune(); })}));
    m_bottom->layout()->setContentsMargins({});
    m_bottom->setEnabled(false);
    addTo(withMargins<QVBoxLayout>(this, {10, 8, 10, 0}), {layOutTop(), m_notice, {m_tabs, 1}, m_bottom});

    connectReview();
    connectExplain();
    connect(m_tabs, &QTabWidget::currentChanged, this, &FolderPage::showTab);
    connect(m_filter, &ReviewFilter::changed, this, &FolderPage::arrange);
    connect(m_patterns, &PatternsView::chosen, this, [this](const QString& name, const std::vector<size_t>& records) {
        m_only = records;
        m_patternFilter->setText(QString(name).replace("&", "&&") + "  ✕");
        m_tabs->setCurrentIndex(PhotosTab);
        arrange();
    });
    const auto showFailure = [this](const QString& message) { m_notice->showMessage(message); };
    connect(m_captioning, &CaptioningBar::requested, this, &FolderPage::caption);
    connect(&m_captioning->captioner(), &FolderCaptioner::progressed, this, &FolderPage::showCounts);
    connect(&m_captioning->captioner(), &FolderCaptioner::failed, this, showFailure);
    connect(m_model, &FolderModel::recordChanged, this, [this] { m_hasNews = true; });
    connect(m_history, &ReviewHistory::failed, this, showFailure);
    connect(m_notice, &NoticeBar::retryRequested, this, [this] { importList(m_offeredList); });
    showCounts();
}

FolderPage::~FolderPage()
{
    m_editor->commit();
    m_tabs->blockSignals(true);
    m_history->blockSignals(true); // It announces its own end, when half the page is gone.
    delete m_captioning;
}

QLayout* FolderPage::layOutTop()
{
    m_summary->setWordWrap(false);
    m_summary->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
    m_search->setPlaceholderText(tr("Search words and objects"));
    m_search->setClearButtonEnabled(true);
    m_search->setFixedWidth(220);
    m_order->addItems({tr("By name"), tr("Doubtful first"), tr("Surest first")});
    m_patternFilter = button({}, tr("Show all photos again"), this, [this] {
        m_only.reset();
        arrange();
    });
    m_patternFilter->setAccessibleName(tr("Show all photos again"));
    m_patternFilter->hide();
    connect(m_search, &QLineEdit::textChanged, this, &FolderPage::arrange);
    connect(m_order, &QComboBox::activated, this, &FolderPage::arrange);
    connect(m_subfolders, &QCheckBox::clicked, this, [this] {
        if (!m_model->folder().folder.empty()) {
            open(m_model->folder().folder);
        }
    });
    return rowOf({button(tr("Open Folder…"), this, [this] { browse(); }),
                  m_subfolders,
                  {m_summary, 1},
                  m_patternFilter,
                  m_search,
                  m_order});
}

QLayout* FolderPage::reviewButtons()
{
    const auto reviewing = [this](Review verdict) { return [this, verdict] { review(verdict); }; };
    return rowOf(
        {button(tr("Approve"), tr("The caption is right (Enter)"), this, reviewing(Review::Approved)),
         button(tr("Reject"), tr("The caption is wrong, and is not to be saved (Ctrl+R)"), this,
                reviewing(Review::Rejected)),
         button(tr("Decorative"), tr("The photo needs no caption (Ctrl+D)"), this, reviewing(Review::Decorative)),
         button(tr("Explain"), tr("See why the model wrote this (Ctrl+Enter)"), this, [this] { explain(); })});
}

void FolderPage::connectReview()
{
    m_grid->setModel(m_model);
    connect(m_grid->selectionModel(), &QItemSelectionModel::currentChanged, this, [this](const QModelIndex& index) {
        m_editor->edit(index.isValid() ? std::optional(m_model->recordAt(index)) : std::nullopt);
        m_session->touch();
    });
    connect(m_grid, &QListView::doubleClicked, this, &FolderPage::explain);
    m_grid->addAction(tr("Edit Caption"), Qt::Key_Return, this, [this] { m_editor->setFocus(); })
        ->setShortcutContext(Qt::WidgetShortcut);
    m_editor
        ->addAction(tr("Back to the Photos"), Qt::Key_Escape, this,
                    [this] {
                        m_tabs->setCurrentIndex(PhotosTab);
                        m_grid->setFocus();
                    })
        ->setShortcutContext(Qt::WidgetWithChildrenShortcut);
    connect(m_editor, &CaptionEditor::finished, this, &FolderPage::goOn);
    connect(m_editor, &CaptionEditor::traced, this, [this] {
        if (const auto next = following();
            next && m_editor->hasFocus() && !m_model->folder().records[*next].caption().empty()) {
            m_editor->prepare(*next);
        }
    });
    connect(m_history, &ReviewHistory::revisited, this, &FolderPage::showRecord);
    connect(m_history, &QUndoStack::indexChanged, this, &FolderPage::showCounts);
}

QUndoStack* FolderPage::history() const
{
    return m_history;
}

bool FolderPage::takes(const Path& path) const
{
    std::error_code ignored;
    return std::filesystem::is_directory(path, ignored) ||
           (isVisible() && !m_model->folder().folder.empty() &&
            QStringList{".csv", ".tsv", ".jsonl"}.contains(qText(suffixOf(path))));
}

Json FolderPage::session() const
{
    const auto record = m_editor->record();
    return {{"folder", m_lastFolder.string()},
            {"subfolders", m_subfolders->isChecked()},
            {"photo", record ? m_model->folder().records[*record].name : m_photoToRestore}};
}

void FolderPage::start(const std::vector<Path>& paths)
{
    m_session->restore([&](const Json& json) {
        m_lastFolder = json.at("folder").get<std::string>();
        if (paths.empty() && !m_lastFolder.empty()) {
            m_subfolders->setChecked(json.at("subfolders"));
            m_photoToRestore = json.at("photo");
            open(m_lastFolder);
        }
    });
    Page::start(paths);
}

void FolderPage::browse()
{
    if (const QString folder = QFileDialog::getExistingDirectory(this, tr("Open a Folder of Photos"));
        !folder.isEmpty()) {
        open(folder.toStdString());
    }
}

void FolderPage::open(const Path& path)
{
    if (std::error_code ignored; std::filesystem::is_regular_file(path, ignored)) {
        importList(path);
        return;
    }
    m_editor->commit();
    m_captioning->captioner().cancel();
    if (!m_notice->isSaving()) {
        m_notice->hide();
    }
    m_nextFolder = path;
    readNextFolder();
    showCounts();
}

void FolderPage::readNextFolder()
{
    const auto fail = [this](const QString& failure) {
        m_nextFolder.clear();
        m_notice->showMessage(failure);
        showCounts();
    };
    m_reading.cancel();
    m_notice->afterSaving([this, fail] {
        if (!m_nextFolder.empty() && !m_reading.isBusy()) {
            m_reading.run([path = m_nextFolder,
                           isRecursive = m_subfolders->isChecked()] { return PhotoFolder::open(path, isRecursive); },
                          [this](PhotoFolder folder) { showFolder(std::move(folder)); }, fail);
        }
    });
}

void FolderPage::showFolder(PhotoFolder folder)
{
    m_nextFolder.clear();
    m_lookingAtLists.cancel();
    m_editor->edit(std::nullopt);
    m_captioning->captioner().cancel();
    m_history->clear();
    m_model->setFolder(std::move(folder));
    m_only.reset();
    m_filter->chooseAll();
    m_bottom->setEnabled(true);
    m_tabs->setCurrentIndex(PhotosTab);
    arrange();
    const auto& records = m_model->folder().records;
    if (const auto last = std::ranges::find(records, m_photoToRestore, &PhotoRecord::name); last != records.end()) {
        showRecord(last - records.begin());
    }
    if (!records.empty()) { // An empty folder may be where an unplugged drive belongs.
        m_photoToRestore.clear();
    }
    if (isVisible()) {
        m_grid->setFocus();
    }
    m_lastFolder = m_model->folder().folder;
    m_hasNews = false;
    m_session->touch();
    offerImport();
    Q_EMIT workspace().opened(m_model->folder().folder);
}

void FolderPage::arrange()
{
    const bool wasEditing = m_editor->hasFocus();
    m_editor->edit(std::nullopt);
    std::vector<size_t> wanted;
    for (size_t index = 0; const PhotoRecord& record : m_model->folder().records) {
        if (m_filter->chosen().value_or(record.review()) == record.review() &&
            (!m_only || std::ranges::binary_search(*m_only, index))) {
            wanted.push_back(index);
        }
        ++index;
    }
    m_model->arrange(m_search->text(), static_cast<FolderModel::Order>(m_order->currentIndex()), wanted);
    m_patternFilter->setVisible(m_only.has_value());
    m_grid->setCurrentIndex(m_model->index(0));
    m_grid->scrollToTop();
    if (wasEditing) {
        m_editor->setFocus();
    }
    showCounts();
}

void FolderPage::showRecord(size_t record)
{
    if (const QModelIndex index = m_model->indexOfRecord(record); index.isValid()) {
        m_grid->selectionModel()->setCurrentIndex(index, QItemSelectionModel::ClearAndSelect);
    }
}

void FolderPage::showTab()
{
    const PhotoFolder& folder = m_model->folder();
    const bool isReviewing = m_tabs->currentIndex() == ReviewTab;
    (isReviewing ? m_large : m_side)->stack().addWidget(m_editor, 1);
    m_editor->setLarge(isReviewing);
    m_editor->show();
    if (isReviewing) {
        if (const auto shown = m_editor->record();
            shown && !m_filter->chosen() && folder.records[*shown].review() != Review::Unreviewed) {
            showRecord(following().value_or(*shown));
        }
        m_editor->setFocus();
    } else if (m_tabs->currentIndex() == PatternsTab) {
        m_notice->attempt([&] { m_patterns->fill(folder); });
    } else if (m_tabs->currentIndex() == ProblemsTab) {
        QStringList lines;
        std::ranges::transform(folder.records, std::back_inserter(lines),
                               [](const PhotoRecord& record) { return qText(record.failure); });
        lines.removeAll(QString());
        m_problems->clear();
        m_problems->addItems(lines + qTexts(folder.notes));
    }
}

void FolderPage::showCounts()
{
    const PhotoFolder& folder = m_model->folder();
    m_filter->count(folder.records);
    const auto count = [&](const auto& holds) { return std::ranges::count_if(folder.records, holds); };
    const auto problems =
        std::ssize(folder.notes) + count([](const PhotoRecord& record) { return !record.failure.empty(); });
    m_tabs->setTabText(ProblemsTab, problems > 0 ? tr("Skipped (%1)").arg(problems) : tr("Skipped"));
    if (!m_nextFolder.empty()) {
        m_summary->setText(tr("Reading the folder…"));
    } else if (folder.folder.empty()) {
        m_summary->setText(tr("Open a folder of photos. The photos themselves are never changed."));
    } else {
        const auto unwritten = count(&PhotoRecord::isUnwritten);
        const QString shown =
            m_model->rowCount() < std::ssize(folder.records) ? tr("%1 of ").arg(m_model->rowCount()) : "";
        m_summary->setText(qText(folder.folder.filename()) + " · " + shown +
                           tr("%1, %2 captioned")
                               .arg(qText(counted(folder.records.size(), "photo")))
                               .arg(count([](const PhotoRecord& record) { return !record.caption().empty(); })) +
                           (unwritten > 0 ? tr(", %1 not saved to caption files").arg(unwritten) : ""));
    }
}

} // namespace cnm::inline studio_pages
