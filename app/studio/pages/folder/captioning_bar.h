#pragma once

#include "studio/pages/folder/folder_captioner.h"
#include "widgets/controls/controls.h"

namespace cnm::inline studio_pages {

/// Starts the captioning of a folder, and shows how far it is.
class CaptioningBar : public QWidget {
    Q_OBJECT

public:
    CaptioningBar(CaptionService* service, FolderModel* model);

    /// Throws Error for words that contradict each other. The beginning and the banned words serve this run only.
    void start(const std::vector<size_t>& records, const ModelChoice& modelChoice);
    [[nodiscard]] FolderCaptioner& captioner() const { return *m_captioner; }

Q_SIGNALS:
    void requested(bool onlySelection);

private:
    void showProgress();

    FolderCaptioner* m_captioner;
    QLineEdit* m_prefix;
    QLineEdit* m_banned;
    QWidget* m_starters;
    QWidget* m_running;
    QProgressBar* m_progress;
    QPushButton* m_pause;
};

} // namespace cnm::inline studio_pages
