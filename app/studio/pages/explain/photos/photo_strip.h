#pragma once

#include "photo/photo.h"
#include "studio/pages/explain/photos/photo_entry.h"

#include <QListWidget>
#include <QThreadPool>

namespace cnm::inline studio_pages {

/// Thumbnails of the photos opened so far. It decodes off the window's thread, and only the latest choice is announced.
class PhotoStrip : public QListWidget {
    Q_OBJECT

public:
    PhotoStrip();
    ~PhotoStrip() override;

    /// Adds those that decode. With `choose`, the first of them is chosen.
    void add(const std::vector<PhotoEntry>& entries, bool choose);
    /// Chooses a photo of the Folder page, which takes the place of the one before.
    void showCard(const PhotoEntry& entry);
    void chooseNeighbour(int offset);
    void setCardCaption(const std::string& caption);

Q_SIGNALS:
    /// `key` stays with the entry for the life of the strip.
    void chosen(int key, const cnm::PhotoEntry& entry, const cnm::Photo& photo);
    void failed(const QString& message);

private:
    using Decoded = std::function<void(const Photo&, const QImage& thumbnail)>;

    void decode(const PhotoEntry& entry, int priority, const Decoded& done);
    /// Returns its row.
    int place(const PhotoEntry& entry, const QImage& thumbnail);
    void chooseDecoded(int row, const Photo& photo);
    void chooseRow(int row);

    std::vector<PhotoEntry> m_entries; ///< By row.
    std::vector<int> m_keys;
    int m_lastKey = 0;
    int m_latestChoice = 0;
    QThreadPool m_decoder;
};

} // namespace cnm::inline studio_pages
