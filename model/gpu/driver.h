#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

namespace cnm::inline gpu {

struct Gpu {
    std::string name;
    int capability = 0; ///< 86 for compute capability 8.6.
    int64_t bytes = 0;

    /// Without them, float16 is slower than float32, and may give results that are not numbers.
    [[nodiscard]] bool hasTensorCores() const;
};

/// What NVIDIA's driver says of itself. Asking it needs neither LibTorch nor the GPU runtime.
struct Driver {
    std::string release; ///< Such as "535.247.01". Empty where the kernel does not tell, as under WSL.
    int cudaVersion = 0; ///< The newest that it serves: 12020 for 12.2.
    std::vector<Gpu> gpus;
    std::string failure; ///< Why it did not start, in its own words.

    /// Such as "535.247.01, for CUDA 12.2".
    [[nodiscard]] std::string description() const;
};

/// Nothing if none is installed. It may take a second or two, since it wakes the GPU.
std::optional<Driver> findDriver();

/// "12.2" for 12020.
std::string cudaVersionText(int64_t version);

/// "8.6" for 86.
std::string capabilityText(int capability);

} // namespace cnm::inline gpu
