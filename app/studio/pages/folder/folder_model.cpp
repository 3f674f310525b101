#include "studio/pages/folder/folder_model.h"

#include "folder/review.h"
#include "photo/photo.h"
#include "text/tokeniser.h"
#include "widgets/painters/theme.h"

#include <QGuiApplication>

namespace cnm::inline studio_pages {
namespace {

bool matches(const PhotoRecord& record, const QStringList& words)
{
    if (words.isEmpty()) {
        return true;
    }
    const QString text = qText(" " + record.caption() + " " + joinWords(record.model.objects) + " " + record.name);
    return std::ranges::all_of(words, [&](const QString& word) {
        qsizetype at = text.indexOf(word, 1, Qt::CaseInsensitive);
        // Scripts without spaces have no word starts to go by.
        while (at > 0 && text[at - 1].isLetter() && text[at - 1].unicode() < 0x2E80) {
            at = text.indexOf(word, at + 1, Qt::CaseInsensitive);
        }
        return at > 0;
    });
}

} // namespace

void FolderModel::setFolder(PhotoFolder folder)
{
    beginResetModel();
    m_folder = std::move(folder);
    m_rows.clear();
    m_rowOfRecord.assign(m_folder.records.size(), -1);
    m_thumbnails.clear();
    m_wanted.clear();
    m_decoding.cancel();
    endResetModel();
}

void FolderModel::setRecord(size_t record, PhotoRecord value)
{
    m_folder.records.at(record) = std::move(value);
    updateRow(record);
    Q_EMIT recordChanged(record);
}

void FolderModel::updateRow(size_t record)
{
    if (const QModelIndex place = indexOfRecord(record); place.isValid()) {
        Q_EMIT dataChanged(place, place);
    }
}

void FolderModel::arrange(const QString& search, Order order, const std::optional<std::vector<size_t>>& only)
{
    const QStringList words = search.simplified().split(' ', Qt::SkipEmptyParts);
    beginResetModel();
    m_rows.clear();
    for (size_t record = 0; record < m_folder.records.size(); ++record) {
        if ((!only || std::ranges::binary_search(*only, record)) && matches(m_folder.records[record], words)) {
            m_rows.push_back(record);
        }
    }
    if (order != Order::Name) {
        // Photos without a model's caption to doubt come last in either order.
        std::ranges::stable_sort(m_rows, {}, [&](size_t index) {
            const PhotoRecord& record = m_folder.records[index];
            const float sign = order == Order::LeastConfident ? 1 : -1;
            const ModelNote& note = record.model.note;
            const float trust = note.confidence - (note.isFitted || note.doubt.empty() ? 0.0F : 1.0F);
            return record.corrected || record.model.text.empty() ? 2 : sign * trust;
        });
    }
    std::ranges::fill(m_rowOfRecord, -1);
    for (int row = 0; const size_t record : m_rows) {
        m_rowOfRecord[record] = row++;
    }
    endResetModel();
}

QVariant FolderModel::data(const QModelIndex& index, int role) const
{
    const size_t place = recordAt(index);
    const PhotoRecord& record = m_folder.records[place];
    switch (role) {
    case Qt::DisplayRole:
        return qText(record.caption().empty() ? record.failure : record.sentence());
    case Qt::StatusTipRole:
        return qText(record.name);
    case statusRole:
        return qText(statusOf(record));
    case unwrittenRole:
        return record.isUnwritten();
    case Qt::ToolTipRole:
        if (record.caption().empty() && !record.isUnwritten()) {
            return {};
        }
        return plainTooltip(
            data(index, Qt::DisplayRole).toString() +
            (record.isUnwritten() ? tr("\n• It is not yet in a file beside the photo. Ctrl+S writes it.") : ""));
    case reviewRole:
        return static_cast<int>(record.review());
    case Qt::AccessibleTextRole:
        return qText(record.name + ", " + record.reviewName() + ": " +
                     (record.caption().empty() ? "no caption" : record.sentence()));
    case Qt::AccessibleDescriptionRole:
        return qText(record.failure.empty() ? statusOf(record) : record.failure);
    case Qt::DecorationRole:
        if (const QImage* thumbnail = m_thumbnails.object(place)) {
            return *thumbnail;
        }
        std::erase(m_wanted, place);
        m_wanted.push_back(place);
        if (m_wanted.size() > screenful) {
            m_wanted.pop_front();
        }
        QMetaObject::invokeMethod(const_cast<FolderModel*>(this), &FolderModel::decodeNext, Qt::QueuedConnection);
        return {};
    default:
        return {};
    }
}

void FolderModel::decodeNext()
{
    std::erase_if(m_wanted, [this](size_t record) { return m_thumbnails.contains(record); });
    if (m_decoding.isBusy() || m_wanted.empty()) {
        return;
    }
    const size_t record = m_wanted.back();
    const auto work = [file = m_folder.fileOf(record), size = thumbnailSize * qGuiApp->devicePixelRatio()] {
        return readPhoto(file, 2 * size.width())
            .image.scaled(size, Qt::KeepAspectRatio, Qt::SmoothTransformation)
            .convertToFormat(QImage::Format_RGB888);
    };
    const auto done = [this, record](const QImage& image) {
        m_thumbnails.insert(record, new QImage(image));
        updateRow(record);
        decodeNext();
    };
    m_decoding.run(work, done, [done](const QString&) { done({}); });
}

} // namespace cnm::inline studio_pages
