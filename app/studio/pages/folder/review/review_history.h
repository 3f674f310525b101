#pragma once

#include "studio/pages/folder/folder_model.h"

#include <QUndoStack>

namespace cnm::inline studio_pages {

/// A person's decisions about the folder's captions, with undo. Each is in the journal at once, unless failed() is
/// emitted.
class ReviewHistory : public QUndoStack {
    Q_OBJECT

public:
    ReviewHistory(FolderModel* model, QObject* parent) : QUndoStack(parent), m_model(model) {}

    /// Takes what a person decides from these records, as one step.
    void change(const QString& name, std::map<size_t, PhotoRecord> records);

Q_SIGNALS:
    /// Undo or redo has changed this photo.
    void revisited(size_t record);
    void failed(const QString& message);

private:
    /// Leaves the earlier decisions in `records`.
    void swapDecisions(std::map<size_t, PhotoRecord>& records);

    FolderModel* m_model;
};

} // namespace cnm::inline studio_pages
