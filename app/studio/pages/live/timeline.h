#pragma once

#include "video/frames.h"

#include <QListWidget>

namespace cnm::inline studio_pages {

/// The captions of a moving picture in the order of their times, each with its frame. It is only in memory.
class Timeline : public QListWidget {
    Q_OBJECT

public:
    static constexpr int mostMoments = 200;

    Timeline();

    /// Marks the moment that has this caption at the frame's time, and adds one if there is none. A video that plays
    /// again thus adds nothing. `clock` is the time as people read it.
    void note(const VideoFrame& frame, const QString& clock, const QString& caption);

Q_SIGNALS:
    void chosen(const cnm::VideoFrame& frame);
};

} // namespace cnm::inline studio_pages
