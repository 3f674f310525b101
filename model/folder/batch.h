#pragma once

#include "engine/api/engine.h"

namespace cnm::inline folder {

struct FileBatch {
    std::vector<Path> files;
    CaptionRequest request;            ///< Without a photo. Its stop token ends the batch with Cancelled.
    std::function<size_t()> groupSize; ///< Asked on another thread, for each group: the device may change.
    std::function<std::vector<CaptionOutcome>(const std::vector<CaptionRequest>&)> captionGroup;
    /// For each file in order. With a trace, the outcome's message may still hold a warning.
    std::function<void(size_t index, const CaptionOutcome&)> done;
};

/// Decodes each group of photos while the one before is captioned. A bad file fails alone.
void captionFiles(const FileBatch& batch);

} // namespace cnm::inline folder
