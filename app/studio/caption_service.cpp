#include "studio/caption_service.h"

#include "base/resources.h"
#include "hub/weights_store.h"

namespace cnm {

CaptionService::CaptionService(EngineFactory factory, std::string model, QObject* parent)
    : QObject(parent), m_factory(std::move(factory)), m_modelToLoad(std::move(model))
{
    m_worker.setMaxThreadCount(1);
    m_worker.setExpiryTimeout(-1); // oneDNN keeps its compiled kernels with the thread.
}

CaptionService::~CaptionService()
{
    cancel();
    m_worker.waitForDone();
}

void CaptionService::warmUp()
{
    m_worker.start([this] {
        try {
            engine();
        } catch (const std::exception& error) {
            deliver({}, [this, message = firstLine(error)] { Q_EMIT engineFailed(QString::fromStdString(message)); });
            return;
        }
        HubSettings offline = HubSettings::fromEnvironment();
        offline.offline = true;
        try {
            engine().loadVision(
                [&](const std::string& name) { return obtainWeights(publishedWeights(name), offline, {}); });
        } catch (const std::exception&) {
            return; // The first photo downloads them, or says why it cannot.
        }
    });
}

void CaptionService::useModel(const std::string& model)
{
    m_worker.start([this, model] { m_modelToLoad = model; });
}

void CaptionService::request(CaptionRequest request)
{
    cancel();
    m_latest = {};
    request.stop = m_latest.get_token();
    m_worker.start([this, request = std::move(request)] {
        if (!request.stop.stop_requested()) {
            serve(request);
        }
    });
}

void CaptionService::cancel()
{
    m_latest.request_stop();
}

Engine& CaptionService::engine()
{
    if (m_modelToLoad) {
        if (const Path file = findModel(*m_modelToLoad); m_engine) {
            m_engine->useModel(file);
        } else {
            m_engine = m_factory(file);
        }
        m_modelToLoad.reset();
        deliver({}, [this, device = m_engine->device()] { Q_EMIT engineReady(QString::fromStdString(device)); });
    }
    return *m_engine;
}

void CaptionService::serve(const CaptionRequest& request)
{
    int64_t lastPercent = -1;
    const auto report = [&](const Progress& progress) {
        const int64_t percent = progress.total > 0 ? 100 * progress.done / progress.total : 0;
        if (std::exchange(lastPercent, percent) != percent) {
            deliver(request.stop, [this, progress] {
                Q_EMIT downloading(QString::fromStdString(progress.task), progress.done, progress.total);
            });
        }
    };
    try {
        engine().loadVision(weightsFinder({.progress = report, .stop = request.stop}));
        deliver(request.stop, [this] { Q_EMIT captioning(); });
        deliver(request.stop,
                [this, trace = std::make_shared<const Trace>(engine().caption(request))] { Q_EMIT captioned(trace); });
    } catch (const std::exception& error) {
        const bool explainsItself = dynamic_cast<const Error*>(&error) != nullptr;
        const std::string message = explainsItself ? error.what() : describeFailure(request.image, error);
        deliver(request.stop, [this, message] { Q_EMIT failed(QString::fromStdString(message)); });
    }
}

// The token is checked on the window's thread, where newer requests are made, so nothing stale can slip through.
void CaptionService::deliver(const std::stop_token& stop, std::function<void()> signal)
{
    QMetaObject::invokeMethod(
        this,
        [stop, signal = std::move(signal)] {
            if (!stop.stop_requested()) {
                signal();
            }
        },
        Qt::QueuedConnection);
}

} // namespace cnm
