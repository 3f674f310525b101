#pragma once

#include "studio/common/page.h"
#include "studio/common/session_file.h"
#include "widgets/controls/notice_bar.h"
#include "widgets/trace/comparison_view.h"
#include "widgets/trace/transport_bar.h"

namespace cnm::inline studio_pages {

/// Up to four pinned results side by side, with their captions aligned by word against a baseline.
class ComparePage : public Page {
    Q_OBJECT

public:
    explicit ComparePage(Workspace& workspace);

    /// As they are on show, which may be on another photo than they were pinned on.
    [[nodiscard]] const std::vector<KeptResult>& pins() const
    {
        return m_board.rerun.empty() ? m_board.pins : m_board.rerun;
    }

    [[nodiscard]] QUndoStack* history() const override { return m_history; }
    [[nodiscard]] QWidget* slide() const override { return m_body; }
    void fillMenus(const PageMenus& menus) override;
    void start(const std::vector<Path>& paths) override;

protected:
    void hideEvent(QHideEvent* event) override;

private:
    struct Board {
        std::vector<KeptResult> pins;
        std::vector<KeptResult> rerun; ///< The same on another photo, or none.
        size_t baseline = 0;
    };

    QLayout* layOutControls();
    void fillPinsMenu(QMenu& menu);
    void change(const QString& name, Board board);
    void showBoard();
    /// Returns what to tell the user.
    QString pin(const KeptResult& result);
    void unpin(size_t index);
    void stepPhoto(int offset);
    void runOnOpenPhoto();
    void addToLesson();
    void exportAs();
    [[nodiscard]] Json session() const;

    Board m_board;
    QUndoStack* m_history;
    SessionFile* m_session;
    Playback* m_timeline;
    ComparisonView* m_view;
    TransportBar* m_transport;
    NoticeBar* m_notice;
    QLabel* m_hint;
    QWidget* m_controls;
    QWidget* m_card;
    QWidget* m_body;
    bool m_awaitsPhoto = false;
    Job m_rerun;
};

} // namespace cnm::inline studio_pages
