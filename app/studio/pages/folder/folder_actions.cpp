// What the menus and keys of the Folder page do.
#include "studio/pages/folder/folder_page.h"

#include "base/plural.h"
#include "folder/review.h"
#include "studio/pages/folder/captioning_bar.h"
#include "studio/pages/folder/review/caption_editor.h"
#include "studio/pages/folder/review/changes_dialog.h"
#include "studio/pages/folder/review/review_filter.h"
#include "studio/pages/folder/thumbnail_grid.h"

#include <QClipboard>
#include <QFileDialog>
#include <QGuiApplication>

namespace cnm::inline studio_pages {

void FolderPage::addCommonActions(QMenu* file, QMenu* /*help*/)
{
    file->addAction(tr("Open &Folder…"), Qt::CTRL | Qt::SHIFT | Qt::Key_O, this, [this] {
        Q_EMIT showRequested();
        browse();
    });
}

void FolderPage::fillMenus(const PageMenus& menus)
{
    addAction(tr("Caption All"), Qt::CTRL | Qt::Key_G, this, [this] { caption(false); });
    addAction(tr("Caption Selection"), Qt::CTRL | Qt::SHIFT | Qt::Key_G, this, [this] { caption(true); });
    menus.file->addAction(tr("&Save Captions"), QKeySequence::Save, this, [this] { saveBeside(SidecarKind::Text); });
    menus.file->addAction(tr("I&mport Corrections…"), Qt::CTRL | Qt::Key_I, this, [this] {
        const QString list =
            QFileDialog::getOpenFileName(this, tr("Import Corrections"), qText(m_model->folder().folder),
                                         tr("Lists of captions (*.csv *.tsv *.jsonl *.json);;All files (*)"));
        if (!list.isEmpty()) {
            importList(list.toStdString());
        }
    });

    const auto reviewing = [this](Review verdict) { return [this, verdict] { review(verdict); }; };
    addAction(tr("Approve"), Qt::CTRL | Qt::Key_K, this, reviewing(Review::Approved));
    addAction(tr("Edit the Caption"), Qt::Key_F2, this, [this] { m_editor->setFocus(); });
    addAction(tr("Reject"), Qt::CTRL | Qt::Key_R, this, reviewing(Review::Rejected));
    addAction(tr("Mark as Decorative"), Qt::CTRL | Qt::Key_D, this, reviewing(Review::Decorative));
    menus.edit->addAction(tr("Mark as &Unreviewed"), Qt::CTRL | Qt::Key_U, this, reviewing(Review::Unreviewed));
    menus.edit->addAction(tr("&Copy Caption"), QKeySequence::Copy, this, &FolderPage::copyCaptions);
    addAction(tr("Find"), QKeySequence::Find, this, [this] { m_search->setFocus(); });
    menus.edit->addAction(tr("Find and Rep&lace…"), Qt::CTRL | Qt::Key_H, this, &FolderPage::findAndReplace);

    addAction(tr("Switch Photos and Review"), Qt::Key_F4, this, [this] {
        m_tabs->setCurrentIndex(m_tabs->currentIndex() == ReviewTab ? PhotosTab : ReviewTab);
        if (m_tabs->currentIndex() == PhotosTab) {
            m_grid->setFocus();
        }
    });
    addAction(tr("Explain This Caption"), Qt::CTRL | Qt::Key_Return, this, &FolderPage::explain);
    for (const auto& [name, key, offset] :
         {std::tuple(tr("Next Photo"), Qt::Key_PageDown, 1), std::tuple(tr("Previous Photo"), Qt::Key_PageUp, -1)}) {
        // Among the cards, these keys turn the page.
        m_editor->addAction(name, key, this, [this, by = offset] { step(by); })
            ->setShortcutContext(Qt::WidgetWithChildrenShortcut);
    }
}

void FolderPage::connectExplain()
{
    const auto recordOf = [this](const Path& file) -> std::optional<size_t> {
        const PhotoFolder& folder = m_model->folder();
        const auto found =
            std::ranges::find(folder.records, file.lexically_relative(folder.folder).string(), &PhotoRecord::name);
        return found == folder.records.end() ? std::nullopt : std::optional(found - folder.records.begin());
    };
    connect(&workspace(), &Workspace::neighbouringCardRequested, this, [=, this](const Path& file, int offset) {
        const auto record = recordOf(file);
        const QModelIndex from = record ? m_model->indexOfRecord(*record) : QModelIndex();
        if (const QModelIndex next = m_model->index(from.row() + offset); next.isValid()) {
            showRecord(m_model->recordAt(next));
            explain();
        } else {
            Q_EMIT workspace().statusMessage(offset > 0 ? tr("This is the folder's last photo")
                                                        : tr("This is the folder's first photo"));
        }
    });
    connect(&workspace(), &Workspace::captionKept, this, [=, this](const FolderCard& card) {
        if (const auto record = recordOf(card.file)) {
            PhotoRecord kept = m_model->folder().records[*record];
            setCaptionAside(kept);
            m_history->change(tr("Caption"), {{*record, withCaption(kept, card.caption)}});
            Q_EMIT workspace().statusMessage(tr("Kept for %1: %2").arg(qText(kept.name), qText(card.caption)));
        } else {
            Q_EMIT workspace().statusMessage(
                tr("Not kept, since this photo's folder is no longer open on the Folder page"));
        }
    });
}

void FolderPage::explain()
{
    m_editor->commit();
    if (const auto record = m_editor->record()) {
        Q_EMIT workspace().cardRequested(
            {m_model->folder().fileOf(*record), m_model->folder().records[*record].sentence()});
    }
}

std::vector<size_t> FolderPage::selection() const
{
    std::vector<size_t> records;
    if (m_tabs->currentIndex() == PhotosTab) {
        std::ranges::transform(m_grid->selectionModel()->selectedIndexes(), std::back_inserter(records),
                               [this](const QModelIndex& index) { return m_model->recordAt(index); });
    }
    if (const auto shown = m_editor->record(); records.empty() && shown) {
        records = {*shown};
    }
    std::ranges::sort(records);
    return records;
}

std::optional<size_t> FolderPage::following() const
{
    const std::vector<size_t>& shown = m_model->recordsOnShow();
    const size_t first = m_grid->currentIndex().row() + 1;
    if (m_tabs->currentIndex() != ReviewTab || m_filter->chosen().value_or(Review::Unreviewed) != Review::Unreviewed) {
        return first < shown.size() ? std::optional(shown[first]) : std::nullopt;
    }
    for (size_t offset = 0; offset + 1 < shown.size(); ++offset) {
        const size_t index = shown[(first + offset) % shown.size()];
        if (const PhotoRecord& record = m_model->folder().records[index];
            record.review() == Review::Unreviewed && record.failure.empty()) {
            return index;
        }
    }
    return std::nullopt;
}

void FolderPage::goOn()
{
    const auto shown = m_editor->record();
    if (const auto next = following()) {
        showRecord(*next);
    } else if (m_tabs->currentIndex() == ReviewTab && shown &&
               m_model->folder().records[*shown].review() != Review::Unreviewed) {
        m_notice->showSuccess(tr("That was the last photo to review. Save Captions writes them beside the photos, into "
                                 "a table or into a web page."));
    }
}

void FolderPage::step(int offset)
{
    if (const QModelIndex next = m_model->index(m_grid->currentIndex().row() + offset); next.isValid()) {
        showRecord(m_model->recordAt(next));
    }
}

void FolderPage::review(Review review)
{
    m_editor->commit();
    std::map<size_t, PhotoRecord> records;
    for (const size_t index : selection()) {
        records[index] = reviewed(m_model->folder().records[index], review);
    }
    m_history->change(tr("Review"), records);
    if (!records.empty()) {
        const PhotoRecord& first = m_model->folder().records[records.begin()->first];
        Q_EMIT workspace().statusMessage(
            qText((records.size() == 1 ? first.name : counted(records.size(), "photo")) + ": " + first.reviewName()));
    }
    if (records.size() == 1 && review != Review::Unreviewed) {
        goOn();
    }
    if (m_tabs->currentIndex() == ReviewTab) {
        m_editor->setFocus();
    }
}

void FolderPage::caption(bool onlySelection)
{
    m_editor->commit();
    const auto& records = m_model->folder().records;
    std::vector<size_t> chosen = onlySelection ? selection() : std::vector<size_t>();
    for (size_t record = 0; record < records.size() && !onlySelection; ++record) {
        if (records[record].lacksCaption()) {
            chosen.push_back(record);
        }
    }
    m_notice->hide();
    m_notice->attempt([&] {
        if (records.empty()) {
            throw Error("Open a folder that has photos first.");
        }
        if (chosen.empty()) {
            throw Error(onlySelection
                            ? "No photo is selected."
                            : "Every photo has a caption, or was reviewed. Select some to caption them again.");
        }
        m_captioning->start(chosen, workspace().modelChoice);
    });
}

void FolderPage::findAndReplace()
{
    m_editor->commit();
    m_history->change(tr("Replacing"), askWhatToReplace(m_model->folder(), m_model->recordsOnShow(), this));
}

void FolderPage::copyCaptions()
{
    m_editor->commit();
    QStringList captions;
    for (const size_t index : selection()) {
        captions << qText(m_model->folder().records[index].sentence());
    }
    captions.removeAll(QString());
    if (!captions.isEmpty()) {
        QGuiApplication::clipboard()->setText(captions.join('\n'));
        Q_EMIT workspace().statusMessage(
            tr("Copied: %1").arg(captions.size() == 1 ? captions.front() : qText(counted(captions.size(), "caption"))));
    }
}

} // namespace cnm::inline studio_pages
