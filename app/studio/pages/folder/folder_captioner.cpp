#include "studio/pages/folder/folder_captioner.h"

#include "base/time_left.h"
#include "folder/batch.h"
#include "folder/word_fix.h"
#include "widgets/painters/theme.h"

#include <QDateTime>

namespace cnm::inline studio_pages {

FolderCaptioner::FolderCaptioner(CaptionService* service, FolderModel* model, QObject* parent)
    : QObject(parent), m_service(service), m_model(model)
{
    m_thread.setMaxThreadCount(1);
}

FolderCaptioner::~FolderCaptioner()
{
    m_stop.request_stop();
    m_thread.waitForDone();
}

void FolderCaptioner::start(const std::vector<size_t>& records, const ModelChoice& modelChoice, const Edits& edits,
                            const QString& beginning)
{
    m_waiting = {records.begin(), records.end()};
    m_total = records.size();
    m_startTime = QDateTime::currentMSecsSinceEpoch() + 1;
    m_modelChoice = modelChoice;
    m_edits = edits;
    m_beginning = beginning;
    resume();
}

void FolderCaptioner::pause()
{
    m_stop.request_stop();
    m_isRunning = false;
    Q_EMIT progressed();
}

void FolderCaptioner::cancel()
{
    m_waiting.clear();
    pause();
}

void FolderCaptioner::resume()
{
    m_stop.request_stop();
    m_stop = {};
    m_isRunning = !m_waiting.empty();
    m_clock.invalidate();
    const auto deliver = [this, stop = m_stop.get_token()](const std::function<void()>& use) {
        QMetaObject::invokeMethod(this, [stop, use] { stop.stop_requested() ? void() : use(); }, Qt::QueuedConnection);
    };
    const auto download = [=, this](const Progress& progress) {
        deliver([=, this] {
            m_download =
                qText(progress.task) + ": " +
                percent(static_cast<double>(progress.done) / static_cast<double>(std::max<int64_t>(progress.total, 1)));
            Q_EMIT progressed();
        });
    };
    const Monitor monitor{.progress = download, .stop = m_stop.get_token()};
    FileBatch batch{.groupSize = [service = m_service] { return service->groupSize(); }};
    batch.request = {
        .edits = m_edits, .stop = monitor.stop, .findsAlternatives = true, .ownNames = m_service->ownNames()};
    std::ranges::transform(m_waiting, std::back_inserter(batch.files),
                           [this](size_t record) { return m_model->folder().fileOf(record); });
    batch.captionGroup = [service = m_service, modelChoice = m_modelChoice, monitor](const auto& requests) {
        return service->captionAndWait(modelChoice, requests, monitor);
    };
    batch.done = [=, this, records = m_waiting, files = batch.files](size_t index, const CaptionOutcome& outcome) {
        deliver([this, record = records[index],
                 caption = outcome.trace ? ModelCaption::of(*outcome.trace) : ModelCaption(),
                 version = PhotoVersion::of(files[index]),
                 message = outcome.message] { take(record, caption, version, message); });
    };
    m_thread.start([=, this] {
        try {
            captionFiles(batch);
        } catch (const std::exception& error) {
            deliver([this, message = qText(firstLine(error))] {
                pause();
                Q_EMIT failed(message);
            });
        }
    });
    Q_EMIT progressed();
}

void FolderCaptioner::take(size_t record, const ModelCaption& caption, const PhotoVersion& version,
                           const std::string& failure)
{
    PhotoRecord value = m_model->folder().records.at(record);
    value.failure = failure;
    if (!caption.text.empty()) {
        value.model = caption;
        value.model.text = continued(m_beginning, caption.text);
        for (std::string& other : value.model.alternatives) {
            other = continued(m_beginning, other);
        }
        value.version = version;
        if (value.isDeleted() && value.correctionTime < m_startTime) { // The user has asked for a new one since.
            value.corrected.reset();
            value.correctionTime = m_startTime;
        }
        try {
            appendToJournal(m_model->folder().journal(), {value});
        } catch (const Error& error) {
            pause();
            Q_EMIT failed(error.what());
            return;
        }
    }
    m_model->setRecord(record, value);
    m_waiting.pop_front();
    m_download.clear();
    m_isRunning = !m_waiting.empty();
    if (!m_clock.isValid()) { // From the first result, so that loading does not count.
        m_clock.start();
        m_leftAtClock = m_waiting.size();
    }
    Q_EMIT progressed();
}

QString FolderCaptioner::status() const
{
    const QString count = tr("%1 of %2").arg(m_total - left()).arg(m_total);
    if (!m_isRunning) {
        return count + tr(" · paused");
    }
    if (!m_clock.isValid() || m_leftAtClock < left() + (2 * m_service->groupSize())) {
        return m_download.isEmpty() ? count : m_download;
    }
    const qint64 seconds =
        m_clock.elapsed() * static_cast<qint64>(left()) / static_cast<qint64>(m_leftAtClock - left()) / 1000;
    return count + " · " + qText(timeLeft(std::chrono::seconds(seconds + 1)));
}

} // namespace cnm::inline studio_pages
