#pragma once

#include "widgets/painters/trace_frame.h"

#include <QTimer>
#include <QVariantAnimation>

namespace cnm::inline widgets_trace {

/// The one current word and selection that every view follows, and the clock that moves them.
class Playback : public QObject {
    Q_OBJECT

public:
    explicit Playback(QObject* parent = nullptr);

    [[nodiscard]] const TraceFrame& frame() const { return m_frame; }
    [[nodiscard]] bool isPlaying() const { return m_clock.isActive(); }
    [[nodiscard]] bool loops() const { return m_loops; }
    [[nodiscard]] double speed() const { return m_speed; }

    /// Plays it from the first word, on its last decoder layer. Null clears the views.
    void setTrace(std::shared_ptr<const Trace> trace);
    void setPlaying(bool playing);
    /// Pauses on this word, or the nearest that exists.
    void seek(int word);
    /// The same at once, with the whole caption on show.
    void restOn(int word);
    void setSpeed(double speed);
    void setLoops(bool loops);
    void setLayer(int layer);
    void setHead(int head);
    void setAttentionHead(int head) { change(m_frame.attentionHead, head); }
    void revealAll() { change(m_frame.revealedWords, m_frame.wordCount()); }
    void setOutlinesAll(bool outlinesAll) { change(m_frame.outlinesAll, outlinesAll); }
    /// It lasts from trace to trace.
    void setShowsInfluence(bool showsInfluence) { change(m_frame.showsInfluence, showsInfluence); }
    void setHoveredRegion(int region);
    void pickLink(std::optional<std::pair<int, int>> link) { change(m_frame.pickedLink, link); }

Q_SIGNALS:
    void traceChanged();
    /// The word, the layer, the head, or how the clock runs.
    void stateChanged();
    /// Anything at all, including each step of the easing.
    void frameChanged();
    void reachedLastWord();

private:
    template <typename Value>
    void change(Value& field, const Value& value)
    {
        field = value;
        Q_EMIT frameChanged();
    }

    void moveTo(int word);
    void advance();
    void scheduleNextWord();

    TraceFrame m_frame;
    QTimer m_clock;
    QVariantAnimation m_easing;
    double m_speed = 1;
    bool m_loops = true;
};

} // namespace cnm::inline widgets_trace
