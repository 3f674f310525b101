#pragma once

#include "base/error.h"
#include "base/pixels.h"
#include "base/progress.h"
#include "spec/architecture.h"
#include "spec/catalogue.h"
#include "spec/device_choice.h"
#include "spec/model_choice.h"
#include "trace/trace.h"

#include <memory>
#include <stop_token>

namespace cnm::inline engine_api {

struct EngineOptions {
    Path tagger;
    ComputeChoice compute;
    /// Gets the new device() when the work has moved from a GPU to the CPU.
    std::function<void(const std::string&)> deviceChanged = [](const std::string&) {};
};

/// Of a moving picture, this many frames at most share one run of the detector and one search.
inline constexpr int framesPerFullLook = 4;

struct CaptionRequest {
    std::string image; ///< The name to put in the trace.
    int width = 0;     ///< Of the upright photo; the trace's boxes are in these pixels.
    int height = 0;
    PixelSource pixels;
    Edits edits;
    int beamWidth = defaultBeamWidth;
    ModelFiles files;
    WeightsFinder findWeights; ///< Asked only for a network that has to run and is not loaded.
    std::string photoKey; ///< The same for the same pixels, so that their objects and grids are reused; may be empty.
    std::stop_token stop;
    /// Called at the end of each stage that ran, and of "loading" before a pretrained network runs.
    std::function<void(const char* stage)> stageDone = [](const char*) {};
    bool measuresAblation = false;      ///< The faithfulness check.
    bool findsAlternatives = false;     ///< Other captions, which name other things.
    bool holdsWordsBeforeEdits = false; ///< For a caller that has not shown the caption, and so cannot hold them.
    std::vector<std::string> ownNames;  ///< The user's, to offer beside the lexicon's. A new one loads the text tower.
    /// For a moving picture: the caption on show. It is the answer again, with its weights for this frame, unless the
    /// search scores its own more than `leadToReplace` higher.
    std::vector<std::string> heldCaption;
    float leadToReplace = 0;
    /// For a moving picture: only its objects are cached, so frames with one `photoKey` share the first one's boxes.
    bool isGlance = false;
    bool mapsFeatures = false; ///< The trace gets the backbone's feature map.
    /// Told how far the reading of new own names is, which takes some seconds.
    std::function<void(const Progress&)> progress = [](const Progress&) {};
};

struct CaptionOutcome {
    std::optional<Trace> trace;
    std::string message; ///< Why there is none.
};

struct DeviceInUse {
    std::string name; ///< Such as "CPU (2 threads, float32)".
    bool isGpu = false;
    std::string whyNotGpu; ///< Set if a GPU was shunned or has failed. It reads on from "since".

    [[nodiscard]] std::string description() const { return whyNotGpu.empty() ? name : name + ", since " + whyNotGpu; }
    bool operator==(const DeviceInUse&) const = default;
};

/// Photo in, trace out. Use it from one thread at a time. This header is free of LibTorch.
class Engine {
public:
    virtual ~Engine() = default;

    [[nodiscard]] virtual DeviceInUse deviceInUse() const = 0;
    [[nodiscard]] std::string device() const { return deviceInUse().description(); }
    [[nodiscard]] bool isOnGpu() const { return deviceInUse().isGpu; }
    /// As traces record it.
    [[nodiscard]] virtual std::string precision() const = 0;

    /// Loads all that the cell needs ahead of its first photo. A damaged model is reported before any download.
    virtual void load(const ModelFiles& files, const WeightsFinder& findWeights) = 0;

    /// Throws Cancelled if the request's stop token fires. After any failure, other cells work as before.
    virtual Trace caption(const CaptionRequest& request) = 0;

    /// For requests that differ only in their photos. It is faster than one after another, and caches nothing. What
    /// goes wrong with one photo is in its outcome, and what concerns them all is thrown.
    virtual std::vector<CaptionOutcome> captionGroup(const std::vector<CaptionRequest>& requests) = 0;

    /// As many requests as keep the device busy.
    [[nodiscard]] virtual size_t groupSize() const = 0;
};

} // namespace cnm::inline engine_api
