#include "studio/pages/live/live_captioner.h"

#include "folder/photo_request.h"

#include <QUuid>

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

/// In the brightness of any pixel of a sketch.
constexpr int visibleChange = 6;
constexpr int largeChange = 100;

bool changesLessThan(int change, const QImage& sketch, const QImage& other)
{
    const auto bytesOf = [](const QImage& image) { return std::span(image.constBits(), image.sizeInBytes()); };
    return std::ranges::equal(bytesOf(sketch), bytesOf(other),
                              [=](int one, int two) { return std::abs(one - two) < change; });
}

} // namespace

void LiveCaptioner::offer(const VideoFrame& frame)
{
    m_newest = frame;
    if (!m_isWaiting) {
        m_framesSinceLook = framesPerFullLook; // A model that keeps up has no need to save work.
    }
    captionNewest();
}

void LiveCaptioner::reset()
{
    m_job.cancel();
    m_isWaiting = false;
    m_newest = {};
    m_lookSketch = {};
    m_caption.clear();
}

void LiveCaptioner::captionNewest()
{
    if (m_isWaiting || m_newest.image.isNull()) {
        return;
    }
    const VideoFrame frame = std::exchange(m_newest, {});
    const QImage sketch = sketchOf(frame.image);
    if (m_isSettled && changesLessThan(visibleChange, sketch, m_lookSketch)) {
        return;
    }
    const bool isFullLook =
        ++m_framesSinceLook >= framesPerFullLook || !changesLessThan(largeChange, sketch, m_lookSketch);
    if (isFullLook) {
        m_framesSinceLook = 0;
        m_lookSketch = sketch;
        m_lookKey = QUuid::createUuid().toString().toStdString();
    }
    const bool isBeingRead = !m_caption.empty() && !m_sinceChange.hasExpired(millisecondsToRead);
    m_isSettled = isFullLook && !isBeingRead;
    const CaptionRequest request{.photoKey = m_lookKey,
                                 .ownNames = m_workspace.service->ownNames(),
                                 .heldCaption = m_caption,
                                 .leadToReplace = m_isSettled ? clearLead : std::numeric_limits<float>::infinity(),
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
