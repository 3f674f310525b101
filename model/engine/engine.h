#pragma once

#include "base/error.h"
#include "base/pixels.h"
#include "net/caption/architecture.h"
#include "net/device_choice.h"
#include "trace/trace.h"

#include <memory>
#include <stop_token>

namespace cnm {

struct EngineOptions {
    Path model;
    Path tagger;
    ComputeChoice compute;
};

struct CaptionRequest {
    std::string image; ///< The name to put in the trace.
    int width = 0;     ///< Of the upright photo; the trace's boxes are in these pixels.
    int height = 0;
    PixelSource pixels;
    Edits edits;
    int beamWidth = defaultBeamWidth;
    std::stop_token stop;
    /// Called as each stage ends, for the benchmark.
    std::function<void(const char* stage)> stageDone = [](const char*) {};
};

/// Photo in, trace out. Use it from one thread at a time. This header is free of LibTorch.
class Engine {
public:
    virtual ~Engine() = default;

    /// Such as "CPU (2 threads, float32)".
    [[nodiscard]] virtual std::string device() const = 0;
    [[nodiscard]] virtual ModelIdentity model() const = 0;

    /// Reads another captioner. The detector stays loaded, and the backbone too if it is the same. After a failure the
    /// old captioner is still there.
    virtual void useModel(const Path& file) = 0;

    /// Loads the detector and the backbone unless they are loaded. `findWeights` maps a network's name to its file.
    virtual void loadVision(const std::function<Path(const std::string& network)>& findWeights) = 0;

    /// Needs loadVision() first. Throws Cancelled if the request's stop token fires.
    virtual Trace caption(const CaptionRequest& request) = 0;
};

/// Chooses the device and reads the captioner, so that a damaged model is reported before any download.
std::unique_ptr<Engine> createEngine(const EngineOptions& options);

} // namespace cnm
