#include "studio/common/caption_service.h"

#include "hub/weights_store.h"
#include "studio/common/background.h"

#include <future>

namespace cnm::inline studio_common {
namespace {

constexpr int backgroundPriority = -1;
constexpr size_t groupSizeOnCpu = 4;

Path downloadedWeights(const std::string& name)
{
    HubSettings offline = HubSettings::fromEnvironment();
    offline.offline = true;
    if (!isDownloaded(publishedWeights(name), offline)) {
        throw Error(publishedWeights(name).title + " is not downloaded yet; choosing a cell that needs it does that");
    }
    return obtainWeights(publishedWeights(name), offline, {});
}

/// Reports once for each percent.
WeightsFinder reportingFinder(const std::stop_token& stop, const std::function<void(const Progress&)>& report)
{
    const auto throttled = [report, lastPercent = std::make_shared<int64_t>(-1)](const Progress& progress) {
        const int64_t percent = progress.total > 0 ? 100 * progress.done / progress.total : 0;
        if (std::exchange(*lastPercent, percent) != percent) {
            report(progress);
        }
    };
    return weightsFinder({.progress = throttled, .stop = stop});
}

} // namespace

CaptionService::CaptionService(EngineFactory factory, DeviceChoice device, QObject* parent)
    : QObject(parent), m_factory(std::move(factory)), m_device(device), m_groupSize(groupSizeOnCpu)
{
    m_worker.setMaxThreadCount(1);
    m_worker.setExpiryTimeout(-1); // oneDNN keeps its compiled kernels with the thread.
}

CaptionService::~CaptionService()
{
    cancel();
    cancelTryAll();

    m_worker.waitForDone();
}

void CaptionService::warmUp(const ModelChoice& modelChoice)
{
    m_worker.start([this, modelChoice] {
        bool isModelSound = false;
        try {
            const ModelFiles files = findModelFiles(modelChoice);
            engine().load(files, [&](const std::string& name) {
                isModelSound = true;
                return downloadedWeights(name);
            });
        } catch (const std::exception& error) {
            if (!isModelSound) { // Otherwise the first photo downloads the weights, or says why it cannot.
                deliverUnlessStopped(this, {}, [this, message = firstLine(error)] {
                    Q_EMIT engineFailed(QString::fromStdString(message));
                });
            }
        }
    });
}

void CaptionService::runOn(DeviceChoice device)
{
    const auto change = [this, device] {
        m_engine.reset();
        m_device = device;
    };
    m_worker.start(change, 1);
}

void CaptionService::request(const ModelChoice& modelChoice, CaptionRequest request)
{
    cancel();
    m_latest = {};
    request.stop = m_latest.get_token();
    m_worker.start([this, modelChoice, request = std::move(request)] {
        if (!request.stop.stop_requested()) {
            serve(modelChoice, request);
        }
    });
}

void CaptionService::cancel()
{
    m_latest.request_stop();
}

void CaptionService::tryAll(const std::vector<ModelChoice>& cells, CaptionRequest request, bool downloads)
{
    cancelTryAll();
    m_latestTryAll = {};
    request.stop = m_latestTryAll.get_token();
    const auto report = [this, stop = request.stop](const Progress& progress) {
        deliverUnlessStopped(this, stop, [this, progress] {
            Q_EMIT downloadingToTry(QString::fromStdString(progress.task), progress.done, progress.total);
        });
    };
    request.findWeights = downloads ? reportingFinder(request.stop, report) : downloadedWeights;
    for (const ModelChoice& modelChoice : cells) {
        const auto task = [this, modelChoice, request] {
            if (!request.stop.stop_requested()) {
                deliverUnlessStopped(this, request.stop, [this, modelChoice, outcome = attempt(modelChoice, request)] {
                    Q_EMIT tried(modelChoice, outcome.first, outcome.second);
                });
            }
        };
        m_worker.start(task, backgroundPriority);
    }
}

void CaptionService::cancelTryAll()
{
    m_latestTryAll.request_stop();
}

void CaptionService::submit(const ModelChoice& modelChoice, CaptionRequest request, Reply reply)
{

    const auto task = [this, modelChoice, request = std::move(request), reply = std::move(reply)] {
        if (request.stop.stop_requested()) {
            return;
        }
        CaptionRequest reporting = request;

        reporting.findWeights = reportingFinder(reporting.stop, [&](const Progress& progress) {
            const auto percent = progress.total > 0 ? 100 * progress.done / progress.total : 0;
            deliverUnlessStopped(this, request.stop,
                                 [reply, text = tr("%1: %2%").arg(QString::fromStdString(progress.task)).arg(percent)] {
                                     reply.downloading(text);
                                 });
        });
        reporting.findWeights = reply.mayDownload ? reporting.findWeights : downloadedWeights;
        deliverUnlessStopped(this, request.stop, [reply, outcome = attempt(modelChoice, reporting)] {
            reply.done(outcome.first, outcome.second);
        });
    };
    m_worker.start(task);
}

std::vector<CaptionOutcome> CaptionService::captionAndWait(const ModelChoice& modelChoice,
                                                           std::vector<CaptionRequest> requests, const Monitor& monitor)
{
    const ModelFiles files = findModelFiles(modelChoice);
    for (CaptionRequest& request : requests) {
        request.files = files;
        request.stop = monitor.stop;
        request.findWeights = reportingFinder(monitor.stop, monitor.progress);
    }
    const auto task = std::make_shared<std::packaged_task<std::vector<CaptionOutcome>()>>([&] {
        // With a key, the next cell reuses the photo's objects and grid.
        const bool isCached = requests.size() == 1 && !requests.front().photoKey.empty();
        return isCached ? std::vector<CaptionOutcome>{{engine().caption(requests.front()), {}}}
                        : engine().captionGroup(requests);
    });
    auto outcomes = task->get_future();
    m_worker.start([task] { (*task)(); }, backgroundPriority - 1);
    return outcomes.get();
}

Engine& CaptionService::engine()
{
    if (!m_engine) {
        m_engine = m_factory(m_device);
    }
    announceDevice();
    return *m_engine;
}

void CaptionService::announceDevice()
{
    m_groupSize = m_engine->isOnGpu() ? m_engine->groupSize() : groupSizeOnCpu;
    deliverUnlessStopped(this, {},
                         [this, device = m_engine->device()] { Q_EMIT engineReady(QString::fromStdString(device)); });
}

CaptionService::Outcome CaptionService::attempt(const ModelChoice& modelChoice, CaptionRequest request)
{
    try {
        request.files = findModelFiles(modelChoice);
        const auto trace = std::make_shared<const Trace>(engine().caption(request));
        announceDevice(); // The work may have left a GPU.
        return {trace, {}};
    } catch (const std::exception& error) {
        const bool explainsItself = dynamic_cast<const Error*>(&error) != nullptr;
        return {nullptr, QString::fromStdString(explainsItself ? error.what() : describeFailure(request.image, error))};
    }
}

void CaptionService::serve(const ModelChoice& modelChoice, CaptionRequest request)
{
    const std::stop_token stop = request.stop;
    request.findWeights = reportingFinder(stop, [&](const Progress& progress) {
        deliverUnlessStopped(this, stop, [this, progress] {
            Q_EMIT downloading(QString::fromStdString(progress.task), progress.done, progress.total);
        });
    });
    request.stageDone = [&](const char* /*stage*/) {
        deliverUnlessStopped(this, stop, [this] { Q_EMIT captioning(); });
    };
    deliverUnlessStopped(this, stop, [this, outcome = attempt(modelChoice, std::move(request))] {
        if (outcome.first) {
            Q_EMIT captioned(outcome.first);
        } else {
            Q_EMIT failed(outcome.second);
        }
    });
}

} // namespace cnm::inline studio_common
