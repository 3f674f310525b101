#pragma once

#include "base/progress.h"
#include "engine/api/engine.h"

#include <QObject>
#include <QThreadPool>

#include <atomic>

namespace cnm::inline studio_common {

/// It runs on the worker thread.
using EngineFactory = std::function<std::unique_ptr<Engine>(DeviceChoice)>;

/// Runs the networks on one thread of their own. Only the latest request delivers; earlier ones are stopped, and
/// anything that they still send is dropped. The same holds for a survey, which runs while no request waits.
class CaptionService : public QObject {
    Q_OBJECT

public:
    CaptionService(EngineFactory factory, DeviceChoice device, QObject* parent);
    ~CaptionService() override;

    /// Loads all of the cell that is on disk already, and downloads nothing.
    void warmUp(const ModelChoice& modelChoice);

    /// The work after the one that is running gets a new engine. That also gives a GPU that has failed another try.
    void runOn(DeviceChoice device);

    /// For captionAndWait(): so few that the photo on screen does not wait long for them. Any thread may ask.
    [[nodiscard]] size_t groupSize() const { return m_groupSize; }

    /// The user's, for the pages that caption the user's photos to put into their requests.
    [[nodiscard]] const std::vector<std::string>& ownNames() const { return m_ownNames; }
    void setOwnNames(const std::vector<std::string>& names) { m_ownNames = names; }

    void request(const ModelChoice& modelChoice, CaptionRequest request);
    void cancel();

    /// The same photo through each of the cells, in order.
    void tryAll(const std::vector<ModelChoice>& cells, CaptionRequest request, bool downloads = false);
    void cancelTryAll();

    /// These run on the window's thread, and never after the request's stop token has fired.
    struct Reply {
        std::function<void(const std::shared_ptr<const Trace>&, const QString& failure)> done;
        std::function<void(const QString& task)> downloading = [](const QString&) {};
        bool mayDownload = true;
    };

    /// For the other pages, which have stop tokens of their own. They must fire them before they go.
    void submit(const ModelChoice& modelChoice, CaptionRequest request, Reply reply);

    /// For work on another thread, which this blocks. It waits for what is on screen. See Engine::captionGroup().
    std::vector<CaptionOutcome> captionAndWait(const ModelChoice& modelChoice, std::vector<CaptionRequest> requests,
                                               const Monitor& monitor);

Q_SIGNALS:
    void engineReady(const QString& device);
    void engineFailed(const QString& message);

    /// These four are for the latest request only.
    void downloading(const QString& task, qint64 done, qint64 total);
    void captioning();
    void captioned(const std::shared_ptr<const cnm::Trace>& trace);
    void failed(const QString& message);

    void downloadingToTry(const QString& task, qint64 done, qint64 total);
    /// The trace is null after a failure.
    void tried(const cnm::ModelChoice& modelChoice, const std::shared_ptr<const cnm::Trace>& trace,
               const QString& failure);

private:
    using Outcome = std::pair<std::shared_ptr<const Trace>, QString>;

    Engine& engine();
    void announceDevice();
    Outcome attempt(const ModelChoice& modelChoice, CaptionRequest request);
    void serve(const ModelChoice& modelChoice, CaptionRequest request);

    EngineFactory m_factory;
    DeviceChoice m_device; ///< Touched only by the worker, like the engine.
    std::unique_ptr<Engine> m_engine;
    std::atomic<size_t> m_groupSize;
    std::vector<std::string> m_ownNames;
    std::stop_source m_latest;
    std::stop_source m_latestTryAll;
    QThreadPool m_worker;
};

} // namespace cnm::inline studio_common
