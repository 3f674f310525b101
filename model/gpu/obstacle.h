#pragma once

#include "gpu/driver.h"
#include "gpu/runtime.h"

namespace cnm::inline gpu {

/// Why the work cannot go to a GPU.
struct GpuObstacle {
    enum class Kind : uint8_t { NoGpu, Unusable, NoRuntime };

    Kind kind = Kind::Unusable;
    std::string cause;  ///< It reads on from "since".
    std::string advice; ///< Whole sentences.
};

class GpuUnusable : public Error {
public:
    explicit GpuUnusable(const GpuObstacle& why)
        : Error("CUDA cannot be used, since " + why.cause + ". " + why.advice), obstacle(why)
    {
    }

    GpuObstacle obstacle;
};

/// What can be known before any library is loaded or downloaded. The first GPU is the one that is used.
std::optional<GpuObstacle> findObstacle(const std::optional<Driver>& driver, const std::optional<GpuRuntime>& runtime);

} // namespace cnm::inline gpu
