#include "studio/common/caption_service.h"

#include "hub/weights_store.h"
#include "widgets/painters/theme.h"

#include <QSemaphore>

namespace cnm::inline studio_common {
namespace {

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

} // namespace

CaptionService::CaptionService(EngineFactory factory, DeviceChoice device, QObject* parent)
    : QObject(parent), m_factory(std::move(factory)), m_device(device), m_groupSize(groupSizeOnCpu)
{
    m_modelThread.setMaxThreadCount(1);
    m_modelThread.setExpiryTimeout(-1); // oneDNN keeps its compiled kernels with the thread.
}

void CaptionService::submit(const std::stop_token& stop, CaptionOrder order)
{
    const auto priority = static_cast<int>(order.urgency);
    m_modelThread.start([this, stop, order = std::move(order)] { serve(stop, order); }, priority);
}

void CaptionService::warmUp(const ModelChoice& modelChoice)
{
    m_modelThread.start([this, modelChoice] {
        bool isModelSound = false;
        try {
            const ModelFiles files = findModelFiles(modelChoice);
            engine().load(files, [&](const std::string& name) {
                isModelSound = true;
                return downloadedWeights(name);
            });
        } catch (const std::exception& error) {
            if (!isModelSound) { // Otherwise the first photo downloads the weights, or says why it cannot.
                QMetaObject::invokeMethod(this,
                                          [this, cause = qText(firstLine(error))] { Q_EMIT engineFailed(cause); });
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
    m_modelThread.start(change, 1);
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
    QMetaObject::invokeMethod(this, [this, device = m_engine->deviceInUse()] { Q_EMIT engineReady(device); });
}

std::vector<CaptionOutcome> CaptionService::caption(const std::stop_token& stop, const CaptionOrder& order)
{
    throwIfStopped(stop);
    const ModelFiles files = findModelFiles(order.modelChoice);
    const Monitor monitor{.progress = progressReporter(stop, order.downloading), .stop = stop};
    std::vector<CaptionRequest> requests = order.requests;
    for (CaptionRequest& request : requests) {
        request.files = files;
        request.stop = stop;
        request.progress = monitor.progress;
        request.findWeights = order.mayDownload ? weightsFinder(monitor) : downloadedWeights;
        request.stageDone = [&](const char* /*stage*/) { deliverUnlessStopped(stop, order.looking); };
    }
    // A group caches nothing. With a key, the next order for the photo is to reuse its objects and grid.
    const bool isGroup = order.urgency == Urgency::Batch && requests.front().photoKey.empty();
    auto outcomes =
        isGroup ? engine().captionGroup(requests) : std::vector<CaptionOutcome>{{engine().caption(requests.front())}};
    announceDevice(); // The work may have left a GPU.
    return outcomes;
}

void CaptionService::serve(const std::stop_token& stop, const CaptionOrder& order)
{
    try {
        for (CaptionOutcome& outcome : caption(stop, order)) {
            const auto trace = outcome.trace ? std::make_shared<const Trace>(std::move(*outcome.trace)) : nullptr;
            deliverUnlessStopped(stop, std::bind_front(order.done, trace, qText(outcome.message)));
        }
    } catch (const std::exception& error) {
        const bool explainsItself = dynamic_cast<const Error*>(&error) != nullptr;
        const QString failure = qText(explainsItself ? error.what() : describeFailure(order.requests[0].image, error));
        const Job::Failed tell = order.halted ? order.halted : std::bind_front(order.done, nullptr);
        deliverUnlessStopped(stop, std::bind_front(tell, failure));
    }
}

std::vector<CaptionOutcome> captionAndWait(CaptionService& service, const ModelChoice& modelChoice,
                                           const std::vector<CaptionRequest>& requests, const Monitor& monitor)
{
    struct Answer {
        std::vector<CaptionOutcome> outcomes;
        std::optional<QString> failure;
        QSemaphore isOver;
    };
    if (requests.empty()) {
        return {};
    }
    const auto answer = std::make_shared<Answer>();
    const auto take = [answer, count = requests.size()](const auto& trace, const QString& failure) {
        answer->outcomes.push_back({trace ? std::optional(*trace) : std::nullopt, failure.toStdString()});
        if (answer->outcomes.size() == count) {
            answer->isOver.release();
        }
    };
    const auto halt = [answer](const QString& failure) {
        answer->failure = failure;
        answer->isOver.release();
    };
    const std::stop_callback whenStopped(monitor.stop, [&] { answer->isOver.release(); });
    service.submit(monitor.stop, {modelChoice, requests, take, monitor.progress, [] {}, halt, Urgency::Batch});
    answer->isOver.acquire();
    throwIfStopped(monitor.stop);
    return answer->failure ? throw Error(answer->failure->toStdString()) : std::move(answer->outcomes);
}

} // namespace cnm::inline studio_common
