#pragma once

#include "studio/common/page.h"
#include "studio/common/session_file.h"
#include "studio/pages/explain/explanation.h"
#include "widgets/controls/notice_bar.h"
#include "widgets/trace/photo/box_drawer.h"
#include "widgets/trace/photo/photo_view.h"
#include "widgets/trace/playback.h"
#include "widgets/trace/transport_bar.h"
#include "widgets/trace/words/caption_view.h"

class QSplitter;

namespace cnm::inline studio_pages {

class BeforeBar;
class LiveStage;
class ModelPanel;
class NamesPanel;
class PhotoShelf;
class SidePanel;
class SwapPanel;

/// Captions one photo at a time, and animates why each word was chosen.
class ExplainPage : public Page {
    Q_OBJECT

public:
    explicit ExplainPage(Workspace& workspace);

    [[nodiscard]] PhotoShelf& shelf() const { return *m_shelf; }
    [[nodiscard]] WhatIf& whatIf() const { return *m_whatIf; }
    [[nodiscard]] NamesPanel& names() const;
    [[nodiscard]] QUndoStack* history() const override;
    [[nodiscard]] QWidget* slide() const override;
    void addCommonActions(QMenu* file, QMenu* help) override;
    void fillMenus(const PageMenus& menus) override;
    void open(const Path& path) override;
    void start(const std::vector<Path>& paths) override;
    void finish() override;

protected:
    void dragEnterEvent(QDragEnterEvent* event) override;
    void dropEvent(QDropEvent* event) override;
    void resizeEvent(QResizeEvent* event) override;

private:
    [[nodiscard]] const PhotoEntry& entry() const { return m_explanation->entry(); }

    void layOut();
    void connectWorkspace();
    void connectLive();
    void connectExplanation();
    void connectEditing();

    void addKeys();
    void takeClickOn(int region);
    void describeEveryRegion();
    void startDrawing();
    void copyCaption();
    void keepCaption();
    void step(int offset);
    void removePhotos(bool removesAll);
    void pin();
    void addToLesson();
    void exportAs();

    /// These are in explain_session.cpp.
    [[nodiscard]] Json session() const;
    void restoreSession(const Json& json);
    void restoreModel(const Json& json);
    void removePaste(const PhotoEntry& entry) const;

    void showPhoto(int key, const PhotoEntry& entry, const Photo& photo);
    void findFirstWord();
    void followView();

    Explanation* m_explanation;
    Playback* m_playback; ///< The explanation's, like the next.
    WhatIf* m_whatIf;
    PhotoShelf* m_shelf;
    NoticeBar* m_modelNotice;
    QLabel* m_title;
    QToolButton* m_keep;
    PhotoView* m_photoView;
    BoxDrawer* m_drawer;
    BeforeBar* m_before;
    CaptionView* m_captionView;
    TransportBar* m_transport;
    ModelPanel* m_modelPanel;
    SwapPanel* m_swapPanel;
    SidePanel* m_side;
    QSplitter* m_splitter;
    QWidget* m_body;
    LiveStage* m_live;
    SessionFile* m_session;

    bool m_isSplitByHand = false; ///< Until then, the photo's shape decides how wide its side is.
    std::optional<int> m_wordToRestore;
    std::string m_photoToRestore;
};

} // namespace cnm::inline studio_pages
