#pragma once

#include "base/pixels.h"
#include "base/progress.h"
#include "tensor/workers.h"

#include <span>

namespace cnm::inline features {

struct PhotoWork {
    /// Gets some photos with their indices. It is called again with fewer if they do not fit in the GPU's memory, so it
    /// must keep nothing until the networks have run.
    using Use = std::function<void(std::span<const size_t> indices, std::span<const PixelSource> photos)>;

    std::string task; ///< For the progress.
    size_t count = 0;
    std::function<PixelSource(size_t index)> open;
    Use use;
};

/// Keeps the device busy: a CPU with one photo on each core, and a GPU with batches, of which the next is being
/// decoded. Both functions may run on any thread. It returns early when it is stopped. Returns how many photos could
/// not be opened, which it has reported.
size_t forEachBatchOfPhotos(const PhotoWork& work, const Workers& workers, const Monitor& monitor);

} // namespace cnm::inline features
