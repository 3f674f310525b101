#pragma once

#include "studio/pages/explain/photos/photo_strip.h"
#include "widgets/controls/notice_bar.h"

class QMimeData;

namespace cnm::inline studio_pages {

/// The ways in which photos arrive, the strip that holds them, and the notice about those that do not open.
class PhotoShelf : public QWidget {
    Q_OBJECT

public:
    PhotoShelf();

    [[nodiscard]] PhotoStrip& strip() const { return *m_strip; }
    /// The page gives it its place in the layout.
    [[nodiscard]] NoticeBar& notice() const { return *m_notice; }

    void listExamples();
    void open(const std::vector<Path>& files);
    void openMimeData(const QMimeData* mime);
    void browse();
    void reportBadFile(const QString& message);

Q_SIGNALS:
    /// A file or a folder that the user asked for.
    void opened(const cnm::Path& path);
    /// The user has opened a folder, a video or a camera's device here.
    void otherPageRequested(const cnm::Path& path);
    void cameraRequested();

private:
    PhotoStrip* m_strip;
    NoticeBar* m_notice;
    QStringList m_badFiles;
};

} // namespace cnm::inline studio_pages
