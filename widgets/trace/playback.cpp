#include "widgets/trace/playback.h"

namespace cnm::inline widgets_trace {

Playback::Playback(QObject* parent) : QObject(parent)
{
    m_easing.setStartValue(0.0);
    m_easing.setEndValue(1.0);
    m_easing.setEasingCurve(QEasingCurve::InOutCubic);
    connect(&m_easing, &QVariantAnimation::valueChanged, this, [this](const QVariant& value) {
        m_frame.blend = value.toDouble();
        Q_EMIT frameChanged();
    });
    connect(&m_clock, &QTimer::timeout, this, &Playback::advance);
    connect(this, &Playback::stateChanged, this, &Playback::frameChanged);
}

void Playback::setTrace(std::shared_ptr<const Trace> trace)
{
    m_clock.stop();
    m_easing.stop();
    const int head = m_frame.head;
    m_frame = {.showsInfluence = m_frame.showsInfluence};
    if (trace && !trace->words.empty()) {
        m_frame.layer = static_cast<int>(trace->layerCount()) - 1;
        m_frame.head = head < std::ssize(trace->relations) ? head : allHeads;
        m_frame.revealedWords = 1;
        m_frame.trace = std::move(trace);
        scheduleNextWord();
    } else {
        m_frame.head = head;
    }
    Q_EMIT traceChanged();
    Q_EMIT stateChanged();
}

void Playback::setPlaying(bool playing)
{
    if (!m_frame.trace || playing == isPlaying()) {
        return;
    }
    if (playing) {
        scheduleNextWord();
        moveTo((m_frame.word + 1) % m_frame.wordCount());
    } else {
        m_clock.stop();
        Q_EMIT stateChanged();
    }
}

void Playback::seek(int word)
{
    if (m_frame.trace) {
        m_clock.stop();
        moveTo(std::clamp(word, 0, m_frame.wordCount() - 1));
    }
}

void Playback::restOn(int word)
{
    revealAll();
    seek(word);
    m_easing.stop();
    m_frame.previousWord = -1;
    m_frame.blend = 1;
    Q_EMIT frameChanged();
}

void Playback::setSpeed(double speed)
{
    m_speed = speed;
    if (isPlaying()) {
        scheduleNextWord();
    }
    Q_EMIT stateChanged();
}

void Playback::setLoops(bool loops)
{
    m_loops = loops;
    Q_EMIT stateChanged();
}

void Playback::setLayer(int layer)
{
    if (m_frame.trace && layer >= 0 && std::cmp_less(layer, m_frame.trace->layerCount())) {
        m_frame.layer = layer;
        Q_EMIT stateChanged();
    }
}

void Playback::setHead(int head)
{
    if (m_frame.trace && head >= allHeads && head < std::ssize(m_frame.trace->relations)) {
        m_frame.head = head;
        Q_EMIT stateChanged();
    }
}

void Playback::setHoveredRegion(int region)
{
    if (m_frame.trace && region != m_frame.hoveredRegion && region < std::ssize(m_frame.trace->regions)) {
        m_frame.hoveredRegion = region;
        Q_EMIT frameChanged();
    }
}

void Playback::moveTo(int word)
{
    const bool moves = word != m_frame.word;
    if (moves) {
        m_easing.stop();
        m_frame.previousWord = std::exchange(m_frame.word, word);
        m_frame.revealedWords = std::max(m_frame.revealedWords, word + 1);
        m_frame.blend = 0;
        m_easing.setDuration(qRound(easingMilliseconds / std::max(m_speed, 1.0)));
        m_easing.start();
    }
    if (isPlaying()) {
        scheduleNextWord();
    }
    Q_EMIT stateChanged();
    if (moves && word == m_frame.wordCount() - 1) {
        Q_EMIT reachedLastWord();
    }
}

void Playback::advance()
{
    if (m_frame.word + 1 < m_frame.wordCount() || m_loops) {
        moveTo((m_frame.word + 1) % m_frame.wordCount());
    } else {
        setPlaying(false);
    }
}

void Playback::scheduleNextWord()
{
    const bool holds = m_loops && m_frame.word == m_frame.wordCount() - 1;
    m_clock.start(qRound(wordMilliseconds * (holds ? lastWordHold : 1) / m_speed));
}

} // namespace cnm::inline widgets_trace
