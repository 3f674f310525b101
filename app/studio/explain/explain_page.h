#pragma once

#include "photo/photo.h"
#include "studio/caption_service.h"
#include "studio/explain/photo_entry.h"

#include <QWidget>

class QLabel;
class QMenu;
class QMimeData;
class QTabBar;

namespace cnm {

class AttentionStrip;
class CaptionView;
class ModelPanel;
class NoticeBar;
class PhotoStrip;
class PhotoView;
class Playback;
class SwapPanel;
class TransportBar;

/// Captions one photo at a time, and animates why each word was chosen.
class ExplainPage : public QWidget {
    Q_OBJECT

public:
    /// `model` is anything that findModel() takes.
    ExplainPage(CaptionService* service, const std::string& model);

    /// Adds the examples, and then shows the first of `files` that opens, or else the first example.
    void start(const std::vector<Path>& files);
    void open(const std::vector<Path>& files);
    void openModel(const QString& title, const Path& model);
    void fillMenus(QMenu* file, QMenu* playback, QMenu* view);

Q_SIGNALS:
    void statusMessage(const QString& text);
    void pinRequested(const QString& title, const QImage& photo, const std::shared_ptr<const cnm::Trace>& trace);

protected:
    void dragEnterEvent(QDragEnterEvent* event) override;
    void dropEvent(QDropEvent* event) override;

private:
    void layOut();
    QWidget* layOutSidePanel();
    void connectService();
    void connectSwapping();
    void pin();
    void browse();
    void openMimeData(const QMimeData* mime);
    void copyCaption();
    void showPhoto(int key, const PhotoEntry& entry, const Photo& photo);
    void chooseCell(const Cell& cell);
    [[nodiscard]] CaptionRequest request() const;
    void findTrace();
    void showFailure(const QString& message);
    void showTrace(const std::shared_ptr<const Trace>& trace);
    void reportBadFile(const QString& message);

    CaptionService* m_service;
    Playback* m_playback;
    PhotoStrip* m_strip;
    NoticeBar* m_fileNotice;
    NoticeBar* m_modelNotice;
    QLabel* m_title;
    PhotoView* m_photoView;
    CaptionView* m_captionView;
    TransportBar* m_transport;
    ModelPanel* m_modelPanel;
    AttentionStrip* m_attentionStrip;
    SwapPanel* m_swapPanel;
    QTabBar* m_sideTabs;

    Cell m_cell;
    Cell m_workingCell; ///< The last that gave a trace, which takes over again if a swap fails.
    Cell m_failedCell;
    int m_key = -1;
    PhotoEntry m_entry;
    Photo m_photo;
    /// By photo, beam width and cell.
    std::map<std::tuple<int, int, Cell>, std::shared_ptr<const Trace>> m_traces;
    QStringList m_badFiles;
};

} // namespace cnm
