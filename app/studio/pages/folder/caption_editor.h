#pragma once

#include "studio/pages/folder/folder_model.h"
#include "widgets/trace/photo/photo_view.h"

#include <QUndoStack>
#include <QWidget>

class QLabel;
class QListWidget;
class QPlainTextEdit;

namespace cnm::inline studio_pages {

/// One photo of the folder with its caption to correct, and the beam's other captions to pick from.
class CaptionEditor : public QWidget {
    Q_OBJECT

public:
    explicit CaptionEditor(FolderModel* model);

    /// Commits what was typed for the photo before.
    void edit(std::optional<size_t> record);
    /// It is in the journal when this returns, unless failed() was emitted.
    void commit();
    [[nodiscard]] QUndoStack& history() { return m_history; }

Q_SIGNALS:
    void nextRequested();
    /// Undo or redo has changed this photo's caption.
    void revisited(size_t record);
    void failed(const QString& message);

protected:
    bool eventFilter(QObject* watched, QEvent* event) override;

private:
    class Correction;

    void correct(const std::optional<std::string>& caption);
    void store(size_t record, const std::optional<std::string>& caption);
    void refresh();

    FolderModel* m_model;
    std::optional<size_t> m_record;
    QUndoStack m_history;
    PhotoView* m_photo;
    QLabel* m_about;
    QPlainTextEdit* m_text;
    QListWidget* m_alternatives;
    QThreadPool m_decoder;
};

} // namespace cnm::inline studio_pages
