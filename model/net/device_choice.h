#pragma once

#include <cstdint>

namespace cnm {

enum class DeviceChoice : uint8_t { Auto, Cpu, Cuda };

/// The number type of the detector and the backbone. docs/speed.md says what Auto takes.
enum class PrecisionChoice : uint8_t { Auto, Float32, BFloat16, Float16, Int8 };

struct ComputeChoice {
    DeviceChoice device = DeviceChoice::Auto;
    PrecisionChoice precision = PrecisionChoice::Auto;
};

} // namespace cnm
