#include "studio/pages/folder/review/changes_dialog.h"

#include "base/plural.h"
#include "trace/word_alignment.h"
#include "widgets/controls/row_painter.h"

namespace cnm::inline studio_pages {
namespace {

enum ChangeColumn : uint8_t { PhotoColumn, NowColumn, AfterColumn, NoteColumn };

QString wordingOf(const PhotoRecord& record)
{
    return record.isDeleted() ? "(" + QString(record.reviewName()) + ")" : qText(record.sentence()).simplified();
}

std::vector<std::string> wordsIn(const QModelIndex& index)
{
    std::vector<std::string> words;
    std::ranges::transform(index.data().toString().split(' '), std::back_inserter(words), &QString::toStdString);
    return words;
}

/// Wraps a caption on two lines, and tints the words that the other one lacks.
void paintDifference(QPainter* painter, const QStyleOptionViewItem& option, const QModelIndex& index)
{
    const bool isAfter = index.column() == AfterColumn;
    const auto words = wordsIn(index);
    const auto differs = differingWords(words, wordsIn(index.siblingAtColumn(isAfter ? NowColumn : AfterColumn)));
    QRect room = option.rect.adjusted(4, 3, -8, 0);
    if (option.fontMetrics.horizontalAdvance(index.data().toString()) < room.width()) {
        room.translate(0, option.fontMetrics.lineSpacing() / 2);
    }
    painter->setClipRect(option.rect);
    painter->setPen(Theme(option.palette).text);
    QRect place(room.topLeft(), QSize(0, option.fontMetrics.lineSpacing()));
    for (size_t word = 0; word < words.size(); ++word) {
        place.setWidth(option.fontMetrics.horizontalAdvance(qText(words[word])));
        if (word > 0 && place.right() > room.right()) {
            place.moveTo(room.left(), place.bottom() + 1);
        }
        if (differs[word]) {
            painter->fillRect(place.adjusted(-2, 0, 2, 0), isAfter ? QColor(40, 180, 90, 80) : QColor(235, 70, 60, 70));
        }
        painter->drawText(place, Qt::TextDontClip, qText(words[word]));
        place.moveLeft(place.right() + 1 + option.fontMetrics.horizontalAdvance(' '));
    }
}

} // namespace

ChangesDialog::ChangesDialog(const PhotoFolder& folder, const QString& title, const QString& accept, QWidget* parent)
    : QDialog(parent), m_folder(folder), m_summary(plainLabel()), m_list(named(new QTreeWidget, tr("Changes")))
{
    setWindowTitle(title);
    resize(1000, 520);
    m_list->setHeaderLabels({tr("Photo"), tr("Now"), tr("Afterwards"), tr("Note")});
    m_list->setRootIsDecorated(false);
    m_list->setUniformRowHeights(true);
    m_list->setAlternatingRowColors(true);
    m_list->setSelectionMode(QAbstractItemView::NoSelection);
    m_list->header()->setStretchLastSection(false);
    m_list->setColumnWidth(PhotoColumn, 190);
    m_list->setColumnWidth(NoteColumn, 150);
    for (const int column : {NowColumn, AfterColumn}) {
        m_list->setItemDelegateForColumn(column, new RowPainter(this, paintDifference, {300, 8}, 2));
        m_list->header()->setSectionResizeMode(column, QHeaderView::Stretch);
    }
    QDialogButtonBox* buttons = buttonsOf(this, accept);
    m_accept = buttons->button(QDialogButtonBox::Ok);
    buttons->button(QDialogButtonBox::Cancel)->setAutoDefault(false);
    addTo(new QVBoxLayout(this), {m_summary, {m_list, 1}, buttons});
}

void ChangesDialog::showChanges(std::vector<CaptionChange> changes, const QString& summary)
{
    m_changes = std::move(changes);
    std::ranges::stable_partition(m_changes, &CaptionChange::isConflict);
    m_summary->setText(summary);
    m_accept->setEnabled(!m_changes.empty());
    m_accept->setDefault(true);
    QList<QTreeWidgetItem*> items;
    for (const auto& [record, changed, isConflict] : m_changes) {
        const PhotoRecord& now = m_folder.records.at(record);
        const QString note =
            isConflict
                ? tr("Conflict: %1 here").arg(now.review() == Review::Unreviewed ? tr("written") : now.reviewName())
            : changed.review() == Review::Approved ? tr("Approved")
                                                   : QString();
        auto* item =
            items.emplace_back(new QTreeWidgetItem({qText(now.name), wordingOf(now), wordingOf(changed), note}));
        item->setCheckState(PhotoColumn, isConflict ? Qt::Unchecked : Qt::Checked);
        for (const int column : {PhotoColumn, NowColumn, AfterColumn}) {
            item->setToolTip(column, plainTooltip(item->text(column)));
        }
    }
    m_list->clear();
    m_list->addTopLevelItems(items);
}

std::map<size_t, PhotoRecord> ChangesDialog::ticked() const
{
    std::map<size_t, PhotoRecord> records;
    for (int row = 0; const CaptionChange& change : m_changes) {
        if (m_list->topLevelItem(row++)->checkState(PhotoColumn) == Qt::Checked) {
            records[change.record] = change.changed;
        }
    }
    return records;
}

std::map<size_t, PhotoRecord> askAboutImport(const PhotoFolder& folder, const Path& list,
                                             std::vector<CaptionChange> changes, QWidget* parent)
{
    ChangesDialog dialog(folder, tr("Import Corrections"), tr("Take the Ticked Changes"), parent);
    QString summary = tr("%1 changes %2.").arg(qText(list.filename()), qText(counted(changes.size(), "photo")));
    if (const auto conflicts = std::ranges::count_if(changes, &CaptionChange::isConflict); conflicts > 0) {
        summary += tr(" For %1, something else was decided here. That stays unless you tick the row.")
                       .arg(qText(counted(conflicts, "photo")));
    }
    dialog.showChanges(std::move(changes), summary);
    return dialog.exec() == QDialog::Accepted ? dialog.ticked() : std::map<size_t, PhotoRecord>();
}

std::map<size_t, PhotoRecord> askWhatToReplace(const PhotoFolder& folder, const std::vector<size_t>& records,
                                               QWidget* parent)
{
    ChangesDialog dialog(folder, tr("Find and Replace"), tr("Replace"), parent);
    auto* find = named(new QLineEdit, tr("Find"));
    auto* replacement = named(new QLineEdit, tr("Replace with"));
    auto* whole = new QCheckBox(tr("&Whole words"));
    auto* sameCase = new QCheckBox(tr("Match &case"));
    whole->setChecked(true);
    dialog.addControls(rowOf({new QLabel(find->accessibleName()), find, new QLabel(replacement->accessibleName()),
                              replacement, whole, sameCase}));
    const auto preview = [&] {
        auto changes = changesBy(
            {find->text().toStdString(), replacement->text().toStdString(), whole->isChecked(), sameCase->isChecked()},
            folder, records);
        const QString summary = tr("This changes %1 of the %2 on show, and marks them as edited.")
                                    .arg(changes.size())
                                    .arg(qText(counted(records.size(), "photo")));
        dialog.showChanges(std::move(changes), summary);
    };
    for (const QLineEdit* field : {find, replacement}) {
        QObject::connect(field, &QLineEdit::textChanged, &dialog, preview);
    }
    for (const QCheckBox* box : {whole, sameCase}) {
        QObject::connect(box, &QCheckBox::toggled, &dialog, preview);
    }
    preview();
    QWidget::setTabOrder(find, replacement);
    find->setFocus();
    return dialog.exec() == QDialog::Accepted ? dialog.ticked() : std::map<size_t, PhotoRecord>();
}

} // namespace cnm::inline studio_pages
