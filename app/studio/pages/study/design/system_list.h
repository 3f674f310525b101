#pragma once

#include "study/creation.h"
#include "widgets/controls/controls.h"

namespace cnm::inline studio_pages {

/// The systems of a new study, each with the photos that it matches and a sample of its captions.
class SystemList : public QWidget {
    Q_OBJECT

public:
    /// The user's own models are looked for in `runsFolder`.
    explicit SystemList(Path runsFolder);

    void add(const SystemSource& system);
    void remove(int row);
    [[nodiscard]] const std::vector<SystemSource>& systems() const { return m_systems; }
    /// It must be of the systems as they are now, or empty.
    void showPreview(const StudyPreview& preview, const QImage& sample);

Q_SIGNALS:
    void changed();

private:
    void askForModel();
    void askForCaptions(bool isFolder);

    Path m_runsFolder;
    std::vector<SystemSource> m_systems;
    QTreeWidget* m_list;
    QLabel* m_sample;
    QLabel* m_captions;
};

QString askForCaptionFile(QWidget* parent);

} // namespace cnm::inline studio_pages
