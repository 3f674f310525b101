#pragma once

#include "folder/caption_changes.h"
#include "widgets/controls/controls.h"

namespace cnm::inline studio_pages {

/// Shows changes to many captions, with the words that differ, and lets a person tick those to make. A conflict starts
/// unticked.
class ChangesDialog : public QDialog {
    Q_OBJECT

public:
    ChangesDialog(const PhotoFolder& folder, const QString& title, const QString& accept, QWidget* parent);

    /// Above the list.
    void addControls(QLayout* controls) { static_cast<QBoxLayout*>(layout())->insertLayout(0, controls); }
    void showChanges(std::vector<CaptionChange> changes, const QString& summary);
    [[nodiscard]] std::map<size_t, PhotoRecord> ticked() const;

private:
    const PhotoFolder& m_folder;
    std::vector<CaptionChange> m_changes;
    QLabel* m_summary;
    QTreeWidget* m_list;
    QPushButton* m_accept;
};

/// Both return the records as they are to be, and none if the person cancels.
std::map<size_t, PhotoRecord> askAboutImport(const PhotoFolder& folder, const Path& list,
                                             std::vector<CaptionChange> changes, QWidget* parent);
std::map<size_t, PhotoRecord> askWhatToReplace(const PhotoFolder& folder, const std::vector<size_t>& records,
                                               QWidget* parent);

} // namespace cnm::inline studio_pages
