#pragma once

#include "studio/common/page.h"
#include "studio/common/session_file.h"
#include "studio/pages/explain/photos/photo_entry.h"
#include "widgets/controls/notice_bar.h"
#include "widgets/trace/overview_view.h"
#include "widgets/trace/photo/attention_strip.h"
#include "widgets/trace/photo/box_drawer.h"
#include "widgets/trace/photo/photo_view.h"
#include "widgets/trace/playback.h"
#include "widgets/trace/transport_bar.h"
#include "widgets/trace/words/caption_view.h"

class QLabel;
class QSplitter;
class QStackedWidget;
class QToolButton;

namespace cnm::inline studio_pages {

class BeforeBar;
class ModelPanel;
class NamesPanel;
class PhotoShelf;
class SidePanel;
class SwapPanel;
class WhatIf;

/// Captions one photo at a time, and animates why each word was chosen.
class ExplainPage : public Page {
    Q_OBJECT

public:
    explicit ExplainPage(Workspace& workspace);

    [[nodiscard]] PhotoShelf& shelf() const { return *m_shelf; }
    [[nodiscard]] WhatIf& whatIf() const { return *m_whatIf; }
    [[nodiscard]] NamesPanel& names() const;
    [[nodiscard]] QUndoStack* history() const override;
    [[nodiscard]] QWidget* slide() const override { return m_body; }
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
    void layOut();
    QLayout* layOutTools();
    void connectWorkspace();
    void connectService();
    void connectSwapping();
    void connectEditing();

    void fillViewMenu(QMenu* view);
    void showRegionMenu(QPoint point);
    void describeClicked(int region);
    void describeEveryRegion();
    void startDrawing();
    void copyCaption();
    void keepCaption();
    void step(int offset);
    void removePhotos(bool removesAll);
    void showOverview(bool isShown);
    void openPart(const OverviewBox& box);
    [[nodiscard]] KeptResult result() const;
    void pin();
    void addToLesson();
    void exportAs();

    /// These are in explain_session.cpp.
    [[nodiscard]] Json session() const;
    void restoreSession(const Json& json);
    void restoreModel(const Json& json);
    void removePaste(const PhotoEntry& entry) const;

    void showPhoto(int key, const PhotoEntry& entry, const Photo& photo);
    void chooseModel(const ModelChoice& modelChoice);
    [[nodiscard]] CaptionRequest request() const;
    [[nodiscard]] std::shared_ptr<const Trace> knownTrace();
    [[nodiscard]] bool wantsAblation() const;
    void findTrace();
    void showFailure(const QString& message);
    void showTrace(const std::shared_ptr<const Trace>& trace);
    /// Returns whether an edited trace is on its way in place of this one.
    bool goesOnToEdits(const std::shared_ptr<const Trace>& unedited);
    void play(const std::shared_ptr<const Trace>& trace);

    CaptionService* m_service;
    Playback* m_playback;
    WhatIf* m_whatIf;
    PhotoShelf* m_shelf;
    NoticeBar* m_modelNotice;
    QLabel* m_title;
    QToolButton* m_influence;
    QToolButton* m_keep = nullptr;
    PhotoView* m_photoView;
    BoxDrawer* m_drawer;
    BeforeBar* m_before;
    CaptionView* m_captionView;
    TransportBar* m_transport;
    ModelPanel* m_modelPanel;
    AttentionStrip* m_attentionStrip;
    SwapPanel* m_swapPanel;
    SidePanel* m_side;
    OverviewView* m_overview;
    QToolButton* m_wholeModel;
    QStackedWidget* m_pictures;
    QSplitter* m_splitter;
    QWidget* m_body;
    SessionFile* m_session;

    ModelChoice& m_modelChoice;  ///< The workspace's.
    ModelChoice m_workingChoice; ///< The last that gave a trace, which takes over again if a swap fails.
    ModelChoice m_failedChoice;
    int m_key = -1;
    PhotoEntry m_entry;
    bool m_awaitsCard = false;  ///< The model's own caption is not shown if the card has another.
    bool m_isEditFresh = false; ///< The run that is awaited is for the user's last change.
    bool m_isFirstLaunch = false;
    std::optional<int> m_wordToRestore;
    std::string m_photoToRestore;
    Photo m_photo;
    /// Without edits, by photo, beam width and cell.
    std::map<std::tuple<int, int, ModelChoice>, std::shared_ptr<const Trace>> m_traces;
};

} // namespace cnm::inline studio_pages
