#pragma once

#include "engine/api/engine.h"

namespace cnm::inline engine_pipeline {

/// How one device fared with an example.
struct DeviceTrial {
    std::string name; ///< As --device takes it.
    bool usable = false;
    std::string reason; ///< Why it is not usable, or what shows that it is.
    std::string advice;
    std::string description;
    std::string precision;
    std::string caption;
    std::optional<double> milliseconds; ///< For a photo, once the networks are loaded.
    /// The GPU's largest difference from the CPU in the probability of a word of the CPU's caption.
    std::optional<double> difference;
};

/// The CPU's trial and then the GPU's. Without an example, the devices are only opened.
std::vector<DeviceTrial> tryDevices(const std::optional<CaptionRequest>& example);

} // namespace cnm::inline engine_pipeline
