#pragma once

#include "studio/common/workspace.h"
#include "video/frames.h"

#include <QElapsedTimer>

namespace cnm::inline studio_pages {

/// Gives the model the newest frame whenever it is free, and keeps the caption still enough to be read.
class LiveCaptioner : public QObject {
    Q_OBJECT

public:
    LiveCaptioner(Workspace& workspace, QObject* parent) : QObject(parent), m_workspace(workspace) {}

    void offer(const VideoFrame& frame);
    /// Forgets the caption and any failure. Nothing that is under way arrives.
    void reset();

Q_SIGNALS:
    void captioned(const std::shared_ptr<const cnm::Trace>& trace, const cnm::VideoFrame& frame, qint64 milliseconds);
    void downloading(const QString& task);
    /// It then takes no frame until it is reset.
    void failed(const QString& message);

private:
    void captionNewest();

    Workspace& m_workspace;
    Job m_job;
    bool m_isWaiting = false; ///< For the model, or for reset().
    VideoFrame m_newest;      ///< Its image is null once the model has it.
    QImage m_lookSketch;      ///< Of the last frame that the detector saw.
    std::string m_lookKey;
    int m_framesSinceLook = 0;
    bool m_isSettled = false; ///< That frame is on show, and its caption was free to change.
    std::vector<std::string> m_caption;
    QElapsedTimer m_sinceChange;
};

} // namespace cnm::inline studio_pages
