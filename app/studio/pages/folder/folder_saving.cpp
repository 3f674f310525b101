// The ways in which captions leave the Folder page.
#include "studio/pages/folder/folder_page.h"

#include "base/plural.h"
#include "folder/caption_list.h"
#include "studio/common/background_job.h"
#include "studio/common/save_dialog.h"
#include "studio/pages/folder/caption_editor.h"
#include "widgets/controls/controls.h"

#include <QDateTime>
#include <QMenu>
#include <QMessageBox>

namespace cnm::inline studio_pages {
namespace {

bool agreesToReplace(QWidget* parent, size_t count, const QString& example)
{
    QMessageBox box(QMessageBox::Question, FolderPage::tr("Replace captions?"),
                    FolderPage::tr("%1 caption files, such as that of %2, hold another caption that someone wrote. "
                                   "They have not been changed.")
                        .arg(count)
                        .arg(example),
                    QMessageBox::NoButton, parent);
    box.setTextFormat(Qt::PlainText);
    QPushButton* keep = box.addButton(FolderPage::tr("Keep Them"), QMessageBox::RejectRole);
    const QPushButton* replace = box.addButton(FolderPage::tr("Replace Them"), QMessageBox::DestructiveRole);
    box.setDefaultButton(keep);
    box.exec();
    return box.clickedButton() == replace;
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

QPushButton* FolderPage::saveButton()
{
    auto* save = new QPushButton(tr("Save Captions"));
    auto* menu = new QMenu(save);
    QAction* asText = menu->addAction(tr("As .txt Beside Each Photo"), QKeySequence::Save, this,
                                      [this] { saveBeside(SidecarKind::Text); });
    save->addAction(asText);
    menu->addAction(tr("As XMP Beside Each Photo"), this, [this] { saveBeside(SidecarKind::Xmp); });
    menu->addAction(tr("As One CSV, JSON Lines or COCO File…"), this, [this] {
        if (const auto choice =
                askWhereToSave(this, tr("Save Captions"), qText(m_model->folder().folder / "captions"),
                               {tr("Table (*.csv)"), tr("JSON Lines (*.jsonl)"), tr("COCO captions (*.json)")})) {
            saveList(choice->file);
        }
    });
    save->setMenu(menu);
    return save;
}

void FolderPage::saveBeside(SidecarKind kind, bool overwritesPeople)
{
    m_editor->commit();
    const auto copy = std::make_shared<PhotoFolder>(m_model->folder());
    const auto outcome = std::make_shared<SidecarOutcome>();
    const auto work = [=](const Monitor& monitor) {
        *outcome = saveSidecars(*copy, kind, overwritesPeople, monitor);
        monitor.message(describeSave(*outcome, *copy));
        std::ranges::for_each(outcome->failures, monitor.message);
    };
    m_job->start(tr("Saving…"), work, [=, this] {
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
        if (!outcome->kept.empty() &&
            agreesToReplace(this, outcome->kept.size(), qText(copy->records[outcome->kept.front()].name))) {
            saveBeside(kind, true);
        }
    });
}

void FolderPage::saveList(const Path& file)
{
    m_editor->commit();
    m_job->start(tr("Saving…"),
                 [file, copy = std::make_shared<PhotoFolder>(m_model->folder())](const Monitor& monitor) {
                     writeCaptionList(file, copy->folder, copy->records);
                     monitor.message("Saved " + file.string());
                 });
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
            throw Error("Correct some captions first, since the model learns nothing from its own.");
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
