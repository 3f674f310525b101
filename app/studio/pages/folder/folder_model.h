#pragma once

#include "folder/photo_folder.h"
#include "studio/common/job.h"
#include "widgets/controls/controls.h"

#include <QAbstractListModel>
#include <QCache>
#include <QImage>

#include <deque>
#include <set>

namespace cnm::inline studio_pages {

/// A folder's photos, searched and sorted, with thumbnails that are decoded only for the rows on show.
class FolderModel : public QAbstractListModel {
    Q_OBJECT

public:
    enum class Order : uint8_t { Name, LeastConfident, MostConfident };
    static constexpr int statusRole = Qt::UserRole;
    static constexpr int reviewRole = Qt::UserRole + 1;
    static constexpr int unwrittenRole = Qt::UserRole + 2;
    static constexpr QSize thumbnailSize{180, 132};

    using QAbstractListModel::QAbstractListModel;

    void setFolder(PhotoFolder folder);
    [[nodiscard]] const PhotoFolder& folder() const { return m_folder; }

    /// A row stays where it is until the next search or sort, so that nothing moves under the user's hands.
    void setRecord(size_t record, PhotoRecord value);

    /// Every word must begin a word of the caption, an object or the name. `only` limits it to these records.
    void arrange(const QString& search, Order order, const std::optional<std::vector<size_t>>& only = std::nullopt);

    [[nodiscard]] const std::vector<size_t>& recordsOnShow() const { return m_rows; }
    [[nodiscard]] size_t recordAt(const QModelIndex& index) const { return m_rows.at(index.row()); }
    /// Invalid if the search hides it.
    [[nodiscard]] QModelIndex indexOfRecord(size_t record) const { return index(m_rowOfRecord.at(record)); }

    [[nodiscard]] int rowCount(const QModelIndex& parent = {}) const override
    {
        return parent.isValid() ? 0 : static_cast<int>(m_rows.size());
    }
    [[nodiscard]] QVariant data(const QModelIndex& index, int role) const override;

Q_SIGNALS:
    /// It comes also for a record that is not on show.
    void recordChanged(size_t record);

private:
    static constexpr size_t screenful = 160;

    void updateRow(size_t record);
    void decodeNext();

    PhotoFolder m_folder;
    std::vector<size_t> m_rows;
    std::vector<int> m_rowOfRecord;
    QCache<size_t, QImage> m_thumbnails{2 * screenful};
    mutable std::deque<size_t> m_wanted; ///< The latest last, and only about a screenful.
    Job m_decoding;
};

} // namespace cnm::inline studio_pages
