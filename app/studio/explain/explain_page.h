#pragma once

#include "photo/photo.h"
#include "studio/caption_service.h"
#include "studio/explain/photo_entry.h"

#include <QWidget>

class QLabel;
class QMenu;
class QToolButton;

namespace cnm {

class AttentionStrip;
class BeforeBar;
class BoxDrawer;
class CaptionView;
class ModelPanel;
class NamesPanel;
class NoticeBar;
class PhotoShelf;
class PhotoView;
class Playback;
class SidePanel;
class SwapPanel;
class TransportBar;
class WhatIf;

/// Captions one photo at a time, and animates why each word was chosen.
class ExplainPage : public QWidget {
    Q_OBJECT

public:
    /// `model` is anything that findModel() takes.
    ExplainPage(CaptionService* service, const std::string& model);

    [[nodiscard]] PhotoShelf& shelf() const { return *m_shelf; }
    [[nodiscard]] WhatIf& whatIf() const { return *m_whatIf; }
    [[nodiscard]] const Cell& cell() const { return m_cell; }
    [[nodiscard]] NamesPanel& names() const;
    void openModel(const QString& title, const Path& model);

    void fillMenus(QMenu* file, QMenu* edit, QMenu* playback, QMenu* view);

Q_SIGNALS:
    void statusMessage(const QString& text);
    void pinRequested(const QString& title, const QImage& photo, const std::shared_ptr<const cnm::Trace>& trace);
    /// Not for a saved trace.
    void photoChanged(const QString& name, const cnm::Photo& photo);

protected:
    void dragEnterEvent(QDragEnterEvent* event) override;
    void dropEvent(QDropEvent* event) override;

private:
    void layOut();
    QLayout* layOutTools();
    void connectService();
    void connectSwapping();
    void connectEditing();

    void fillViewMenu(QMenu* view);
    void showRegionMenu(QPoint point);
    void describeClicked(int region);
    void describeEveryRegion();
    void startDrawing();
    void copyCaption();
    void pin();
    void exportAs();

    void showPhoto(int key, const PhotoEntry& entry, const Photo& photo);
    void chooseCell(const Cell& cell);
    [[nodiscard]] CaptionRequest request() const;
    [[nodiscard]] std::shared_ptr<const Trace> knownTrace();
    [[nodiscard]] bool wantsFalls() const;
    void findTrace();
    void showFailure(const QString& message);
    void showTrace(const std::shared_ptr<const Trace>& trace);

    CaptionService* m_service;
    Playback* m_playback;
    WhatIf* m_whatIf;
    PhotoShelf* m_shelf;
    NoticeBar* m_modelNotice;
    QLabel* m_title;
    QToolButton* m_influence;
    PhotoView* m_photoView;
    BoxDrawer* m_drawer;
    BeforeBar* m_before;
    CaptionView* m_captionView;
    TransportBar* m_transport;
    ModelPanel* m_modelPanel;
    AttentionStrip* m_attentionStrip;
    SwapPanel* m_swapPanel;
    SidePanel* m_side;

    Cell m_cell;
    Cell m_workingCell; ///< The last that gave a trace, which takes over again if a swap fails.
    Cell m_failedCell;
    int m_key = -1;
    PhotoEntry m_entry;
    Photo m_photo;
    /// Without edits, by photo, beam width and cell.
    std::map<std::tuple<int, int, Cell>, std::shared_ptr<const Trace>> m_traces;
};

} // namespace cnm
