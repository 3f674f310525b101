#include "studio/pages/live/live_captioner.h"

#include "folder/photo_request.h"

namespace cnm::inline studio_pages {
namespace {

constexpr int millisecondsToRead = 1200;

/// In log-probability, so a new caption must be about three times as likely. Noise alone seldom gives it that lead.
constexpr float clearLead = 1.1F;

/// Each of its pixels is the mean of so many that a camera's noise cancels out.
QImage sketchOf(const QImage& frame)
{
    return frame.scaled(24, 24, Qt::IgnoreAspectRatio, Qt::SmoothTransformation).convertToFormat(QImage::Format_RGB888);
}

bool looksTheSame(const QImage& sketch, const QImage& other)
{
    constexpr int visibleChange = 6;
    const auto bytesOf = [](const QImage& image) { return std::span(image.constBits(), image.sizeInBytes()); };
    return std::ranges::equal(bytesOf(sketch), bytesOf(other),
                              [](int one, int two) { return std::abs(one - two) < visibleChange; });
}

} // namespace

void LiveCaptioner::offer(const VideoFrame& frame)
{
    m_newest = frame;
    captionNewest();
}

void LiveCaptioner::reset()
{
    m_job.cancel();
    m_isWaiting = false;
    m_newest = {};
    m_lastSketch = {};
    m_caption.clear();
}

void LiveCaptioner::captionNewest()
{
    if (m_isWaiting || m_newest.image.isNull()) {
        return;
    }
    const VideoFrame frame = std::exchange(m_newest, {});
    const QImage sketch = sketchOf(frame.image);
    if (looksTheSame(sketch, m_lastSketch)) {
        return;
    }
    const bool isBeingRead = !m_caption.empty() && !m_sinceChange.hasExpired(millisecondsToRead);
    m_lastSketch = isBeingRead ? QImage() : sketch;
    const CaptionRequest request{.ownNames = m_workspace.service->ownNames(),
                                 .heldCaption = m_caption,
                                 .leadToReplace = isBeingRead ? std::numeric_limits<float>::infinity() : clearLead,
                                 .isGlance = true};
    QElapsedTimer clock;
    clock.start();
    const auto done = [this, clock, frame](const std::shared_ptr<const Trace>& trace, const QString& failure) {
        if (!trace) {
            Q_EMIT failed(failure);
            return;
        }
        if (m_caption != trace->wordTexts()) {
            m_caption = trace->wordTexts();
            m_sinceChange.start();
        }
        m_isWaiting = false;
        captionNewest();
        Q_EMIT captioned(trace, frame, clock.elapsed());
    };
    m_isWaiting = true;
    m_workspace.service->submit(m_job.token(),
                                {m_workspace.modelChoice,
                                 {withPhoto(request, "live", photoFromImage(frame.image))},
                                 done,
                                 [this](const Progress& progress) { Q_EMIT downloading(textOfProgress(progress)); }});
}

} // namespace cnm::inline studio_pages
