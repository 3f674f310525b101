#pragma once

#include "base/error.h"

#include <cstdint>
#include <optional>
#include <vector>

namespace cnm::inline gpu {

/// One pinned archive on PyPI.
struct Wheel {
    std::string sha256;
    int64_t bytes = 0;
    int64_t unpackedBytes = 0;
    std::string place; ///< Under the host's "packages/".

    [[nodiscard]] std::string fileName() const { return Path(place).filename(); }
};

/// LibTorch's CUDA back end and NVIDIA's libraries, in the wheels' own layout. scripts/setup.sh fills the same folder.
struct GpuRuntime {
    static constexpr int oldestCuda = 12000;
    static constexpr const char* oldestDriver = "525";
    static constexpr int oldestCapability = 70;

    Path folder;
    std::vector<Wheel> wheels;

    /// In the user's cache. Nothing for a program that was built on another LibTorch, which brings its own.
    static std::optional<GpuRuntime> pinned();

    /// It is written when all of the wheel has been unpacked.
    [[nodiscard]] Path markerOf(const Wheel& wheel) const { return folder / "installed" / wheel.fileName(); }
    [[nodiscard]] std::vector<Wheel> missing() const;
    /// Of what is missing, such as "3.9 GB".
    [[nodiscard]] std::string downloadSize() const;
    [[nodiscard]] std::string sizeOnDisk() const;
};

/// Such as "3.9 GB".
std::string gigabytes(int64_t bytes);

} // namespace cnm::inline gpu
