#pragma once

#include "studio/common/page.h"
#include "video/frames.h"
#include "widgets/controls/notice_bar.h"

class QComboBox;
class QLabel;
class QPushButton;
class QSlider;

namespace cnm::inline studio_pages {

class FrameFeed;
class LiveCaptioner;
class LiveView;

/// Captions a camera or a video as it plays. It works only while it is on show.
class LivePage : public Page {
    Q_OBJECT

public:
    explicit LivePage(Workspace& workspace);

    [[nodiscard]] QWidget* slide() const override { return m_body; }
    void addCommonActions(QMenu* file, QMenu* help) override;
    void fillMenus(const PageMenus& menus) override;
    [[nodiscard]] bool takes(const Path& path) const override;
    /// A video, or else a camera's device.
    void open(const Path& path) override;

protected:
    void showEvent(QShowEvent* event) override;
    void hideEvent(QHideEvent* event) override;

private:
    QLayout* layOutControls();
    void connectPlaying();
    /// The one that was used last, or else the best.
    void openCamera();
    void browse();
    void play();
    void stop();
    void freeze();
    void showFrame(const VideoFrame& frame);
    void showControls();
    [[nodiscard]] bool isVideo() const;

    FrameFeed* m_feed;
    LiveCaptioner* m_captioner;
    LiveView* m_view;
    NoticeBar* m_notice;
    QWidget* m_body;
    QLabel* m_title;
    QLabel* m_speed;
    QComboBox* m_cameras;
    QSlider* m_place;
    QLabel* m_clock;
    QPushButton* m_freeze = nullptr;
    QPushButton* m_stop = nullptr;
    Path m_source; ///< Empty for none.
    double m_time = 0;
    bool m_awaitsModel = false; ///< The notice is about a download.
};

} // namespace cnm::inline studio_pages
