#pragma once

#include <QListView>

namespace cnm::inline studio_pages {

/// The photos of a FolderModel as cards, each with its name, its status and its caption.
class ThumbnailGrid : public QListView {
public:
    ThumbnailGrid();

protected:
    void dataChanged(const QModelIndex& topLeft, const QModelIndex& bottomRight, const QList<int>& roles) override;
};

} // namespace cnm::inline studio_pages
