#include "studio/pages/live/live_stage.h"

#include "export/model_names.h"
#include "studio/pages/live/frame_feed.h"
#include "studio/pages/live/live_captioner.h"
#include "studio/pages/live/live_view.h"
#include "studio/pages/live/timeline.h"
#include "video/camera.h"
#include "video/sources.h"
#include "video/subtitles.h"
#include "widgets/controls/card.h"
#include "widgets/controls/elided_label.h"

#include <QSlider>

namespace cnm::inline studio_pages {
namespace {

constexpr double placesPerSecond = 10;

/// Such as "01:05", with hours only where there are any.
QString clockAt(double seconds)
{
    const QString time = qText(clockTime(seconds)).chopped(4);
    return time.startsWith("00:") ? time.mid(3) : time;
}

} // namespace

LiveStage::LiveStage(Workspace& workspace, QWidget* explanation)
    : m_workspace(workspace), m_explanation(explanation), m_feed(new FrameFeed(this)),
      m_captioner(new LiveCaptioner(workspace, this)), m_view(new LiveView), m_notice(new NoticeBar("liveNotice")),
      m_title(new ElidedLabel(13, QFont::DemiBold)), m_speed(faintLabel()),
      m_cameras(named(new QComboBox, tr("Camera"))),
      m_place(named(new QSlider(Qt::Horizontal), tr("Place in the video"))), m_clock(faintLabel()),
      m_pause(button({}, this, [this] { togglePause(); })), m_timeline(new Timeline), m_controls(layOutControls()),
      m_picture(new QWidget)
{
    setAutoFillBackground(true);
    auto* card = new Card({}, m_view);
    card->stack().addWidget(m_speed);
    m_picture->setLayout(rowOf({card}));
    m_picture->layout()->setContentsMargins(4, 8, 10, 2);
    addTo(withoutMargins<QHBoxLayout>(this, 0),
          {m_controls, {stackOf({m_notice, {m_explanation, 1}, {m_picture, 1}}), 1}});
    m_pauseKey = addAction(tr("Pause"), Qt::Key_Space, this, &LiveStage::togglePause);
    addAction(tr("Pause or Resume"), Qt::SHIFT | Qt::Key_Space, this, &LiveStage::togglePause);
    connectPlaying();
    showState();
}

QWidget* LiveStage::layOutControls()
{
    m_clock->setWordWrap(false);
    m_cameras->setSizeAdjustPolicy(QComboBox::AdjustToMinimumContentsLengthWithIcon);
    m_place->setTracking(false);
    m_place->setSingleStep(qRound(placesPerSecond));
    m_place->setPageStep(qRound(10 * placesPerSecond));
    auto* controls = new QWidget;
    controls->setFixedWidth(210);
    addTo(withMargins<QVBoxLayout>(controls, {10, 8, 4, 2}),
          {rowOf({{m_title, 1}, m_clock}),
           m_cameras,
           m_place,
           rowOf({m_pause, button(tr("Close"), tr("Go back to the photos"), this, [this] { stop(); })}),
           {m_timeline, 1}});
    return controls;
}

void LiveStage::connectPlaying()
{
    connect(m_cameras, &QComboBox::activated, this,
            [this] { open(m_cameras->currentData().toString().toStdString()); });
    connect(m_place, &QSlider::valueChanged, this, [this](int place) {
        m_time = place / placesPerSecond;
        play();
    });
    connect(m_timeline, &Timeline::chosen, this, &LiveStage::pauseAt);
    connect(m_feed, &FrameFeed::frameArrived, this, &LiveStage::showFrame);
    connect(m_feed, &FrameFeed::lengthFound, this, [this](double seconds) {
        const QSignalBlocker notTheUser(m_place);
        m_place->setMaximum(static_cast<int>(std::min(seconds * placesPerSecond, 1e9)));
    });
    connect(m_feed, &FrameFeed::failed, this, [this](const QString& message) {
        m_captioner->reset();
        m_view->setPlaceholder({});
        m_notice->showMessage(message, true);
    });
    connect(m_captioner, &LiveCaptioner::captioned, this,
            [this](const std::shared_ptr<const Trace>& trace, const VideoFrame& frame, qint64 milliseconds) {
                if (std::exchange(m_awaitsModel, false)) {
                    m_notice->hide();
                }
                m_view->setTrace(trace);
                m_timeline->note(frame, clockAt(frame.time), qText(trace->caption()));
                m_speed->setText(tr("%1 · %2 ms a frame").arg(titleOfModel(trace->model.name)).arg(milliseconds));
            });
    connect(m_captioner, &LiveCaptioner::downloading, this, [this](const QString& task) {
        m_awaitsModel = true;
        m_notice->showProgress(task, 0, 0);
    });
    connect(m_captioner, &LiveCaptioner::failed, this, [this](const QString& message) {
        m_view->setTrace(nullptr);
        m_view->setPlaceholder(tr("No caption"));
        m_notice->showMessage(message, true);
    });
    connect(m_notice, &NoticeBar::retryRequested, this, [this] { m_source.empty() ? openCamera() : play(); });
    connect(m_notice, &NoticeBar::cancelRequested, this, &LiveStage::stop);
}

bool LiveStage::takes(const Path& path)
{
    std::error_code ignored;
    return (hasVideoSuffix(path) && !std::filesystem::is_directory(path, ignored)) || isCameraDevice(path);
}

bool LiveStage::isVideo() const
{
    return hasVideoSuffix(m_source);
}

void LiveStage::open(const Path& path)
{
    stop();
    m_source = path;
    m_sinceOpened.start();
    const int camera = m_cameras->findData(qText(path));
    m_title->setText(camera >= 0 ? m_cameras->itemText(camera) : qText(path.filename()));
    m_cameras->setVisible(camera >= 0 && m_cameras->count() > 1);
    m_place->setVisible(isVideo());
    if (isVideo()) {
        Q_EMIT m_workspace.opened(path);
    }
    play();
}

void LiveStage::openCamera()
{
    stop();
    const QVariant last = m_cameras->currentData();
    m_cameras->clear();
    for (const Camera& camera : findCameras()) {
        m_cameras->addItem(qText(camera.name), qText(camera.device));
    }
    m_cameras->setCurrentIndex(std::max(m_cameras->findData(last), 0));
    if (m_cameras->count() == 0) {
        m_notice->showMessage(tr("No camera was found. Plug one in and try again, or open a video."), true);
    } else {
        open(m_cameras->currentData().toString().toStdString());
    }
}

void LiveStage::play()
{
    m_isPaused = false;
    showState();
    if (!hasSource() || !isVisible()) {
        return;
    }
    m_notice->hide();
    m_captioner->reset();
    m_view->setTrace(nullptr);
    m_view->setPlaceholder(isVideo() ? tr("Opening the video…") : tr("Starting the camera…"));
    isVideo() ? m_feed->playVideo(m_source, m_time) : m_feed->playCamera(m_source);
}

void LiveStage::togglePause()
{
    if (m_isPaused) {
        play();
    } else if (!m_view->picture().isNull()) {
        pauseAt({m_view->picture(), m_time});
    }
}

void LiveStage::pauseAt(const VideoFrame& frame)
{
    halt();
    m_isPaused = true;
    m_notice->hide();
    showTime(frame.time);
    Q_EMIT paused(frame.image, tr("%1 at %2").arg(m_title->text(), clockAt(frame.time)));
    showState();
}

void LiveStage::halt()
{
    m_feed->stop();
    m_captioner->reset();
}

void LiveStage::stop()
{
    halt();
    m_source.clear();
    m_isPaused = false;
    showTime(0);
    m_notice->hide();
    m_timeline->clear();
    m_speed->clear();
    m_view->setPicture({});
    showState();
}

void LiveStage::showState()
{
    // Whatever is hidden would hand the focus on, perhaps to a text field.
    const bool wasRunning = !m_picture->isHidden();
    const bool losesFocus = wasRunning != isRunning() || (!hasSource() && !m_controls->isHidden());
    const bool isChoosing = hasSource() && (isRunning() ? m_place->hasFocus() : m_timeline->hasFocus());
    m_explanation->setVisible(!isRunning());
    m_picture->setVisible(isRunning());
    m_controls->setVisible(hasSource());
    setFocusProxy(isRunning() ? m_view : m_explanation);
    if (losesFocus && isVisible() && !isChoosing) {
        setFocus();
    }
    m_pauseKey->setEnabled(isRunning()); // Otherwise Space plays the words.
    m_pause->setText(m_isPaused ? tr("Resume") : tr("Pause"));
    m_pause->setToolTip(m_isPaused ? tr("Let the picture move again (Shift+Space)")
                                   : tr("See why the model chooses each word for this frame (Space)"));
    Q_EMIT stateChanged();
}

void LiveStage::showFrame(VideoFrame frame)
{
    frame.time = isVideo() ? frame.time : static_cast<double>(m_sinceOpened.elapsed()) / 1000;
    showTime(frame.time);
    m_view->setPicture(frame.image);
    if (m_notice->isHidden()) {
        m_view->setPlaceholder(tr("Looking at the picture…"));
    }
    m_captioner->offer(frame);
}

void LiveStage::showTime(double seconds)
{
    m_time = seconds;
    m_clock->setText(clockAt(seconds));
    if (!m_place->isSliderDown()) {
        const QSignalBlocker notTheUser(m_place);
        m_place->setValue(qRound(seconds * placesPerSecond));
    }
}

void LiveStage::showEvent(QShowEvent* /*event*/)
{
    if (isRunning()) {
        play();
    }
}

// The camera must not stay on where nobody sees that it is.
void LiveStage::hideEvent(QHideEvent* /*event*/)
{
    halt();
}

} // namespace cnm::inline studio_pages
