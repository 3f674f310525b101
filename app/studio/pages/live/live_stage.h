#pragma once

#include "studio/common/workspace.h"
#include "video/frames.h"
#include "widgets/controls/notice_bar.h"

#include <QElapsedTimer>

class QSlider;

namespace cnm::inline studio_pages {

class FrameFeed;
class LiveCaptioner;
class LiveView;
class Timeline;

/// Makes a camera or a video a source of pictures to explain. While that runs, it is captioned in place of the
/// explanation, and a pause brings the explanation back for one frame. It runs only while it is on show.
class LiveStage : public QWidget {
    Q_OBJECT

public:
    LiveStage(Workspace& workspace, QWidget* explanation);

    [[nodiscard]] static bool takes(const Path& path);
    /// A video, or else a camera's device.
    void open(const Path& path);
    /// The one that was used last, or else the best.
    void openCamera();
    /// Forgets the source and its timeline.
    void stop();

    [[nodiscard]] bool hasSource() const { return !m_source.empty(); }
    [[nodiscard]] bool isRunning() const { return hasSource() && !m_isPaused; }

Q_SIGNALS:
    /// One of the two above has changed.
    void stateChanged();
    /// The frame is saved nowhere, unless the user pins or exports it.
    void paused(const QImage& frame, const QString& name);

protected:
    void showEvent(QShowEvent* event) override;
    void hideEvent(QHideEvent* event) override;

private:
    QWidget* layOutControls();
    void connectPlaying();
    void play();
    void togglePause();
    void pauseAt(const VideoFrame& frame);
    void halt();
    void showState();
    void showFrame(VideoFrame frame);
    void showTime(double seconds);
    [[nodiscard]] bool isVideo() const;

    Workspace& m_workspace;
    QWidget* m_explanation;
    FrameFeed* m_feed;
    LiveCaptioner* m_captioner;
    LiveView* m_view;
    NoticeBar* m_notice;
    QLabel* m_title;
    QLabel* m_speed;
    QComboBox* m_cameras;
    QSlider* m_place;
    QLabel* m_clock;
    QPushButton* m_pause;
    Timeline* m_timeline;
    QWidget* m_controls;
    QWidget* m_picture;
    QAction* m_pauseKey = nullptr;
    Path m_source; ///< Empty for none.
    double m_time = 0;
    QElapsedTimer m_sinceOpened; ///< It is a camera's time.
    bool m_isPaused = false;
    bool m_awaitsModel = false; ///< The notice is about a download.
};

} // namespace cnm::inline studio_pages
