// The ways in which captions leave the Folder page, and come back.
#include "studio/pages/folder/folder_page.h"

#include "base/files.h"
#include "base/plural.h"
#include "export/review_page.h"
#include "folder/caption_list.h"
#include "studio/common/save_dialog.h"
#include "studio/pages/folder/captioning_bar.h"
#include "studio/pages/folder/review/caption_editor.h"
#include "studio/pages/folder/review/changes_dialog.h"

#include <QDateTime>

namespace cnm::inline studio_pages {
namespace {

bool agreesToReplace(QWidget* parent, size_t count, const QString& example)
{
    const QString text =
        tr("Someone wrote another caption in %1, such as that of %2. Nothing of theirs has been changed.")
            .arg(qText(counted(count, "caption file")), example);
    return askWhich(parent, tr("Replace captions?"), text, {tr("Replace Them")}, tr("Keep Them")) == 0;
}

std::string describeSave(const SidecarOutcome& outcome, const PhotoFolder& folder)
{
    const auto deleted =
        std::ranges::count_if(outcome.written, [&](size_t index) { return folder.records[index].isDeleted(); });
    return "Saved " + counted(std::ssize(outcome.written) - deleted, "caption file") +
           (deleted > 0 ? " and " + counted(deleted, "deletion") : "") +
           (outcome.failures.empty() ? "." : ", and " + std::to_string(outcome.failures.size()) + " failed:");
}

} // namespace

void FolderPage::fillSaveMenu(QMenu* menu)
{
    const auto askAndSave = [this](const QString& name, const QStringList& filters,
                                   void (FolderPage::*save)(const Path&)) {
        return [=, this] {
            if (const auto choice =
                    askWhereToSave(this, tr("Save Captions"), qText(m_model->folder().folder) + "/" + name, filters)) {
                (this->*save)(choice->file);
            }
        };
    };
    menu->addAction(tr("A .txt File Beside Each Photo"), this, [this] { saveBeside(SidecarKind::Text); });
    menu->addAction(tr("An XMP File Beside Each Photo"), this, [this] { saveBeside(SidecarKind::Xmp); });
    menu->addAction(tr("One CSV, JSON Lines or COCO File…"), this,
                    askAndSave("captions",
                               {tr("Table (*.csv)"), tr("JSON Lines (*.jsonl)"), tr("COCO captions (*.json)")},
                               &FolderPage::saveList));
    menu->addAction(tr("A Web Page with the Photos on Show…"), this,
                    askAndSave("review", {tr("Web page (*.html)")}, &FolderPage::savePage));
}

bool FolderPage::mayClose()
{
    m_editor->commit();
    const auto unwritten = [this] {
        return std::ranges::count_if(m_model->folder().records, &PhotoRecord::isUnwritten);
    };
    if (!m_hasNews || unwritten() == 0) {
        return true;
    }
    const QString text = tr("In %1, the caption files of %2 are not up to date.\n\nCNM Studio keeps the captions for "
                            "next time, but other programs see only what is in the files.")
                             .arg(qText(m_model->folder().folder.filename()), qText(counted(unwritten(), "photo")));
    const int answer =
        askWhich(this, tr("Save the captions?"), text, {tr("Save .txt Files"), tr("Quit Without Saving")});
    if (answer == 0) {
        Q_EMIT showRequested();
        m_captioning->captioner().cancel();
        saveBeside(SidecarKind::Text, false, true);
    }
    return answer == 1;
}

void FolderPage::saveBeside(SidecarKind kind, bool overwritesPeople, bool thenQuits)
{
    // Each save must know which files the one before it wrote.
    m_notice->afterSaving([=, this] {
        writeSidecars(kind, overwritesPeople, thenQuits);
        readNextFolder();
    });
}

void FolderPage::writeSidecars(SidecarKind kind, bool overwritesPeople, bool thenQuits)
{
    m_editor->commit();
    const auto copy = std::make_shared<PhotoFolder>(m_model->folder());
    const auto outcome = std::make_shared<SidecarOutcome>();
    const auto isWhole = std::make_shared<bool>();
    const auto work = [=](const Monitor& monitor) {
        *outcome = saveSidecars(*copy, kind, overwritesPeople, monitor);
        *isWhole = outcome->failures.empty() && !monitor.stop.stop_requested();
        monitor.message(describeSave(*outcome, *copy));
        std::ranges::for_each(outcome->failures, monitor.message);
        if (kind == SidecarKind::Xmp && !outcome->written.empty()) {
            monitor.message(xmpSettingsAdvice);
        }
    };
    m_notice->save(
        tr("Saving…"), work,
        [=, this] {
            // A caption that changed during the save is newer than the journal's line from the copy.
            std::vector<PhotoRecord> changed;
            for (const size_t index : outcome->written) {
                PhotoRecord record = m_model->folder().records.at(index);
                record.sidecars = copy->records[index].sidecars;
                record.version = copy->records[index].version;
                record.wroteSidecar = copy->records[index].wroteSidecar;
                m_model->setRecord(index, record);
                if (record != copy->records[index]) {
                    changed.push_back(record);
                }
            }
            m_notice->attempt([&] { appendToJournal(copy->journal(), changed); });
            showCounts();
            if (!outcome->kept.empty() &&
                agreesToReplace(this, outcome->kept.size(), qText(copy->records[outcome->kept.front()].name))) {
                saveBeside(kind, true, thenQuits);
            } else if (thenQuits && *isWhole) {
                m_hasNews = false;
                window()->close();
            }
        },
        [isWhole] { return *isWhole ? NoticeBar::Tone::Success : NoticeBar::Tone::Problem; });
}

void FolderPage::saveList(const Path& file)
{
    m_editor->commit();
    m_notice->save(
        tr("Saving…"),
        [file, copy = std::make_shared<PhotoFolder>(m_model->folder())](const Monitor& monitor) {
            writeCaptionList(file, copy->folder, copy->records);
            monitor.message("Saved " + file.string());
        },
        [this] { m_hasNews = false; });
    readNextFolder();
}

void FolderPage::savePage(const Path& file)
{
    m_editor->commit();
    const auto shown = std::make_shared<PhotoFolder>(PhotoFolder{m_model->folder().folder});
    for (const size_t index : m_model->recordsOnShow()) {
        shown->records.push_back(m_model->folder().records[index]);
    }
    m_notice->save(tr("Saving…"), [file, shown](const Monitor& monitor) {
        if (shown->records.empty()) {
            throw FileError(file, "no photo is on show, so nothing was saved");
        }
        requireRoomOnPage(file, shown->records.size());
        requireWritable(file);
        writeFileAtomically(file, reviewPage(*shown, monitor));
        monitor.message("Saved " + file.string());
    });
}

void FolderPage::importList(const Path& file)
{
    m_editor->commit();
    m_notice->hide();
    m_notice->attempt([&] {
        auto [changes, notes] = changesIn(file, m_model->folder());
        QStringList messages;
        if (changes.empty()) {
            messages << tr("%1 has nothing that is new here.").arg(qText(file.filename()));
        } else if (const auto taken = askAboutImport(m_model->folder(), file, std::move(changes), this);
                   !taken.empty()) {
            m_history->change(tr("Import"), taken);
            messages << tr("Took %1 from %2. Ctrl+Z undoes that.")
                            .arg(qText(counted(taken.size(), "change")), qText(file.filename()));
        }
        m_notice->showMessages(messages + qTexts(notes), NoticeBar::Tone::Note);
    });
}

// Conflicts alone do not count, or a table that was dealt with would be offered at every opening.
void FolderPage::offerImport()
{
    if (m_model->folder().lists.empty()) {
        return;
    }
    const auto look = [folder = std::make_shared<const PhotoFolder>(m_model->folder())] {
        for (const Path& list : folder->lists) {
            try {
                if (const auto changes = changesIn(list, *folder).changes;
                    !std::ranges::all_of(changes, &CaptionChange::isConflict)) {
                    return std::pair(list, std::ssize(changes));
                }
            } catch (const Error&) {
                continue; // Most tables are about something else.
            }
        }
        return std::pair(Path(), ptrdiff_t{0});
    };
    const auto offer = [this](const std::pair<Path, ptrdiff_t>& found) {
        if (!found.first.empty() && m_notice->isHidden()) {
            m_offeredList = found.first;
            m_notice->showOffer(
                tr("%1 has changes for %2.").arg(qText(found.first.filename()), qText(counted(found.second, "photo"))),
                tr("Show the Changes"), tr("Not Now"));
        }
    };
    m_lookingAtLists.run(look, offer);
}

void FolderPage::fineTune()
{
    m_editor->commit();
    m_notice->attempt([this] {
        const PhotoFolder& folder = m_model->folder();
        std::vector<PhotoRecord> corrected;
        std::ranges::copy_if(folder.records, std::back_inserter(corrected),
                             [](const PhotoRecord& record) { return record.authored().isPersons(); });
        if (corrected.empty()) {
            throw Error("Review some captions first, since the model learns nothing from its own.");
        }
        // A file for each time, since a paused run needs its data as it was.
        const Path table =
            folder.journal().parent_path() /
            (folder.folder.filename().string() + "-" + std::to_string(QDateTime::currentSecsSinceEpoch()) + ".csv");
        writeCaptionList(table, folder.folder, corrected);
        Q_EMIT workspace().trainingRequested(table);
    });
}

} // namespace cnm::inline studio_pages
