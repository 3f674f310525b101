#include "studio/pages/folder/folder_page.h"

#include "studio/pages/folder/caption_editor.h"
#include "studio/pages/folder/folder_captioner.h"
#include "studio/pages/folder/patterns_view.h"
#include "studio/pages/folder/thumbnail_grid.h"
#include "text/tokeniser.h"
#include "widgets/controls/card.h"
#include "widgets/controls/controls.h"

#include <QAction>
#include <QCheckBox>
#include <QComboBox>
#include <QFileDialog>
#include <QLineEdit>
#include <QListWidget>
#include <QProgressBar>
#include <QTabWidget>

namespace cnm::inline studio_pages {
namespace {

enum FolderTab : uint8_t { Photos, Patterns, Problems };

void fillWith(QWidget* widget, QHBoxLayout* row)
{
    row->setContentsMargins({});
    widget->setLayout(row);
}

} // namespace

FolderPage::FolderPage(Workspace& workspace)
    : Page(workspace, tr("Folder"),
           tr("Enter edits a caption, and again goes to the next photo · a double click explains · Ctrl+S saves .txt "
              "files")),
      m_notice(new NoticeBar), m_job(new BackgroundJob(m_notice, this)), m_model(new FolderModel(this)),
      m_captioner(new FolderCaptioner(workspace.service, m_model, this)),
      m_subfolders(new QCheckBox(tr("With subfolders"))),
      m_summary(
          named(faintLabel(tr("Open a folder of photos. The photos themselves are never changed.")), tr("Summary"))),
      m_search(named(new QLineEdit, tr("Search"))), m_order(named(new QComboBox, tr("Order"))), m_tabs(new QTabWidget),
      m_grid(new ThumbnailGrid), m_patterns(new PatternsView),
      m_problems(named(new QListWidget, tr("Skipped files and problems"))), m_editor(new CaptionEditor(m_model)),
      m_prefix(named(new QLineEdit, tr("Required beginning"))), m_banned(named(new QLineEdit, tr("Banned words"))),
      m_starters(new QWidget), m_running(new QWidget), m_progress(named(new QProgressBar, tr("Progress")))
{
    m_notice->setObjectName("folderNotice");
    m_tabs->setDocumentMode(true);
    m_tabs->tabBar()->setAccessibleName(tr("Views of the folder"));
    m_tabs->addTab(m_grid, tr("Photos"));
    m_tabs->addTab(m_patterns, tr("Patterns"));
    m_tabs->addTab(m_problems, tr("Skipped"));
    QHBoxLayout* middle = rowOf({m_tabs, m_side = layOutSide()});
    auto* layout = new QVBoxLayout(this);
    layout->setContentsMargins(10, 8, 10, 0);
    layout->addLayout(layOutTop());
    layout->addWidget(m_notice);
    layout->addLayout(middle, 1);

    connectGrid();
    connect(m_tabs, &QTabWidget::currentChanged, this, &FolderPage::showTab);
    connect(m_patterns, &PatternsView::chosen, this, [this](const QString& name, const std::vector<size_t>& records) {
        m_only = records;
        m_patternFilter->setText(QString(name).replace("&", "&&") + "  ✕");
        m_tabs->setCurrentIndex(Photos);
        arrange();
    });
    connect(m_captioner, &FolderCaptioner::progressed, this, &FolderPage::showProgress);
    connect(m_captioner, &FolderCaptioner::failed, this,
            [this](const QString& message) { m_notice->showMessage(message); });
    connect(m_editor, &CaptionEditor::failed, this, [this](const QString& message) { m_notice->showMessage(message); });
    m_side->setEnabled(false);
    m_running->hide();
}

FolderPage::~FolderPage()
{
    m_editor->commit();
    m_tabs->blockSignals(true);
    m_editor->history().blockSignals(true); // It announces its own end, when half the page is gone.
    delete m_captioner;
    delete m_job;
}

QLayout* FolderPage::layOutTop()
{
    m_summary->setWordWrap(false);
    m_summary->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
    m_search->setPlaceholderText(tr("Search words and objects"));
    m_search->setClearButtonEnabled(true);
    m_search->setFixedWidth(220);
    m_order->addItems({tr("By name"), tr("Doubtful first"), tr("Surest first")});
    m_patternFilter = button(
        {}, this,
        [this] {
            m_only.reset();
            arrange();
        },
        tr("Show all photos again"));
    m_patternFilter->setAccessibleName(tr("Show all photos again"));
    m_patternFilter->hide();
    connect(m_search, &QLineEdit::textChanged, this, &FolderPage::arrange);
    connect(m_order, &QComboBox::activated, this, &FolderPage::arrange);
    connect(m_subfolders, &QCheckBox::clicked, this,
            [this] { m_model->folder().folder.empty() ? void() : open(m_model->folder().folder); });
    addAction(tr("Search"), QKeySequence::Find, m_search, [this] { m_search->setFocus(); });
    QHBoxLayout* row = rowOf({button(tr("Open Folder…"), this, [this] { browse(); }), m_subfolders, m_summary,
                              m_patternFilter, m_search, m_order});
    row->setStretch(2, 1);
    return row;
}

QWidget* FolderPage::layOutSide()
{
    m_prefix->setPlaceholderText(tr("Must begin with…"));
    m_banned->setPlaceholderText(tr("Banned words"));
    fillWith(m_starters,
             rowOf({button(
                        tr("Caption All"), this, [this] { caption(false); },
                        tr("Those that have no caption yet, with the model chosen in Explain")),
                    button(
                        tr("Caption Selection"), this, [this] { caption(true); },
                        tr("Again if need be, also where the caption was deleted. A person's caption stays."))}));
    m_pause =
        button(tr("Pause"), this, [this] { m_captioner->isRunning() ? m_captioner->pause() : m_captioner->resume(); });
    fillWith(m_running, rowOf({m_progress, m_pause, button(tr("Cancel"), this, [this] { m_captioner->cancel(); })}));
    auto* card = new Card({}, m_editor);
    card->setFixedWidth(440);
    card->stack().addSpacing(6);
    card->stack().addLayout(rowOf({m_prefix, m_banned}));
    card->stack().addWidget(m_starters);
    card->stack().addWidget(m_running);
    card->stack().addLayout(
        rowOf({saveButton(), button(tr("Fine-tune on Corrections"), this, [this] { fineTune(); })}));
    return card;
}

void FolderPage::connectGrid()
{
    m_grid->setModel(m_model);
    connect(m_grid->selectionModel(), &QItemSelectionModel::currentChanged, this, [this](const QModelIndex& index) {
        m_editor->edit(index.isValid() ? std::optional(m_model->recordAt(index)) : std::nullopt);
    });
    const auto explain = [this] {
        if (m_grid->currentIndex().isValid()) {
            Q_EMIT workspace().openRequested(m_model->folder().fileOf(m_model->recordAt(m_grid->currentIndex())));
        }
    };
    connect(m_grid, &QListView::doubleClicked, this, explain);
    addAction(tr("Explain This Photo"), Qt::CTRL | Qt::Key_Return, this, explain);
    m_grid->addAction(tr("Edit Caption"), Qt::Key_Return, this, [this] { m_editor->setFocus(); })
        ->setShortcutContext(Qt::WidgetShortcut);
    m_editor->addAction(tr("Back to the Photos"), Qt::Key_Escape, this, [this] { m_grid->setFocus(); })
        ->setShortcutContext(Qt::WidgetWithChildrenShortcut);
    connect(m_editor, &CaptionEditor::nextRequested, this, [this] {
        if (const QModelIndex next = m_model->index(m_grid->currentIndex().row() + 1); next.isValid()) {
            showRecord(m_model->recordAt(next));
        }
    });
    connect(m_editor, &CaptionEditor::revisited, this, &FolderPage::showRecord);
    connect(&m_editor->history(), &QUndoStack::indexChanged, m_progress, [this] { showProgress(); });
}

QUndoStack* FolderPage::history() const
{
    return &m_editor->history();
}

bool FolderPage::takes(const Path& path) const
{
    std::error_code ignored;
    return std::filesystem::is_directory(path, ignored);
}

void FolderPage::addCommonActions(QMenu* file, QMenu* /*help*/)
{
    file->addAction(tr("Open &Folder…"), Qt::CTRL | Qt::SHIFT | Qt::Key_O, this, [this] {
        Q_EMIT showRequested();
        browse();
    });
}

void FolderPage::browse()
{
    if (const QString folder = QFileDialog::getExistingDirectory(this, tr("Open a Folder of Photos"));
        !folder.isEmpty()) {
        open(folder.toStdString());
    }
}

void FolderPage::open(const Path& folder)
{
    m_editor->commit();
    m_captioner->cancel();
    const auto read = std::make_shared<PhotoFolder>();
    const auto work = [read, folder, isRecursive = m_subfolders->isChecked()](const Monitor&) {
        *read = PhotoFolder::open(folder, isRecursive);
    };
    m_job->start(tr("Reading the folder…"), work, [this, read] {
        m_editor->edit(std::nullopt);
        m_captioner->cancel();
        m_editor->history().clear();
        m_model->setFolder(std::move(*read));
        m_only.reset();
        m_side->setEnabled(true);
        m_tabs->setCurrentIndex(Photos);
        arrange();
        m_grid->setFocus();
        Q_EMIT workspace().opened(m_model->folder().folder);
    });
}

void FolderPage::arrange()
{
    m_editor->edit(std::nullopt);
    m_model->arrange(m_search->text(), static_cast<FolderModel::Order>(m_order->currentIndex()), m_only);
    m_patternFilter->setVisible(m_only.has_value());
    m_grid->setCurrentIndex(m_model->index(0));
    m_grid->scrollToTop();
    showProgress();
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
    m_side->setVisible(m_tabs->currentIndex() == Photos);
    if (m_tabs->currentIndex() == Patterns) {
        m_notice->attempt([&] { m_patterns->fill(folder); });
    } else if (m_tabs->currentIndex() == Problems) {
        QStringList lines;
        std::ranges::transform(folder.records, std::back_inserter(lines),
                               [](const PhotoRecord& record) { return qText(record.failure); });
        lines.removeAll(QString());
        std::ranges::transform(folder.notes, std::back_inserter(lines), qText);
        m_problems->clear();
        m_problems->addItems(lines);
    }
}

void FolderPage::caption(bool onlySelection)
{
    const auto& records = m_model->folder().records;
    std::vector<size_t> chosen;
    for (size_t record = 0; record < records.size(); ++record) {
        if (onlySelection ? m_grid->selectionModel()->isSelected(m_model->indexOfRecord(record))
                          : records[record].lacksCaption()) {
            chosen.push_back(record);
        }
    }
    const Words banned = tokenise(m_banned->text().toStdString());
    const Edits edits{.prefix = tokenise(m_prefix->text().toStdString()), .banned = {banned.begin(), banned.end()}};
    m_notice->hide();
    m_notice->attempt([&] {
        requireConsistent(edits);
        if (chosen.empty()) {
            throw Error(onlySelection
                            ? "No photo is selected."
                            : "Every photo has a caption, or had it deleted. Select some to caption them again.");
        }
        m_captioner->start(chosen, workspace().modelChoice, edits);
    });
}

void FolderPage::showProgress()
{
    m_starters->setVisible(m_captioner->left() == 0);
    m_running->setVisible(m_captioner->left() > 0);
    m_progress->setRange(0, static_cast<int>(m_captioner->total()));
    m_progress->setValue(static_cast<int>(m_captioner->total() - m_captioner->left()));
    m_progress->setFormat(m_captioner->status());
    m_pause->setText(m_captioner->isRunning() ? tr("Pause") : tr("Resume"));

    const PhotoFolder& folder = m_model->folder();
    const auto count = [&](const auto& holds) { return std::ranges::count_if(folder.records, holds); };
    const auto problems =
        std::ssize(folder.notes) + count([](const PhotoRecord& record) { return !record.failure.empty(); });
    m_tabs->setTabText(Problems, problems > 0 ? tr("Skipped (%1)").arg(problems) : tr("Skipped"));
    if (!folder.folder.empty()) {
        const QString shown =
            m_model->rowCount() < std::ssize(folder.records) ? tr("%1 of ").arg(m_model->rowCount()) : "";
        m_summary->setText(
            qText(folder.folder.filename()) + " · " + shown +
            tr("%1 photos, %2 captioned").arg(folder.records.size()).arg(count([](const PhotoRecord& record) {
                return !record.caption().empty();
            })));
    }
}

} // namespace cnm::inline studio_pages
