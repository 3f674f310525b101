#pragma once

#include "base/progress.h"
#include "engine/engine.h"

#include <QObject>
#include <QThreadPool>

#include <optional>

namespace cnm {

/// Makes an engine for a model's file, ready for loadVision(). It runs on the worker thread.
using EngineFactory = std::function<std::unique_ptr<Engine>(const Path& model)>;

/// Runs the networks on one thread of their own. Only the latest request delivers; earlier ones are stopped, and
/// anything that they still send is dropped.
class CaptionService : public QObject {
    Q_OBJECT

public:
    /// `model` is anything that findModel() takes, here and below.
    CaptionService(EngineFactory factory, std::string model, QObject* parent = nullptr);
    ~CaptionService() override;

    /// Loads all that is on disk already, and downloads nothing.
    void warmUp();
    /// For the requests that follow. The file is read anew, since training may have changed it.
    void useModel(const std::string& model);
    void request(CaptionRequest request);
    void cancel();

Q_SIGNALS:
    void engineReady(const QString& device);
    void engineFailed(const QString& message);
    /// These four are for the latest request only.
    void downloading(const QString& task, qint64 done, qint64 total);
    void captioning();
    void captioned(const std::shared_ptr<const cnm::Trace>& trace);
    void failed(const QString& message);

private:
    Engine& engine();
    void serve(const CaptionRequest& request);
    void deliver(const std::stop_token& stop, std::function<void()> signal);

    EngineFactory m_factory;
    std::unique_ptr<Engine> m_engine; ///< Touched only by the worker, like the next.
    std::optional<std::string> m_modelToLoad;
    std::stop_source m_latest;
    QThreadPool m_worker;
};

} // namespace cnm
