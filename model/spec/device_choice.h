#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <optional>
#include <string_view>

namespace cnm::inline spec {

enum class DeviceChoice : uint8_t { Auto, Cpu, Cuda };

inline constexpr std::array<std::string_view, 3> deviceNames{"auto", "cpu", "cuda"};

inline std::optional<DeviceChoice> deviceNamed(std::string_view name)
{
    const auto* found = std::ranges::find(deviceNames, name);
    return found != deviceNames.end() ? std::optional(static_cast<DeviceChoice>(found - deviceNames.begin()))
                                      : std::nullopt;
}

/// The number type of the detector and the backbone. Auto is int8 on a CPU with AVX2, and float16 on a GPU
/// that has tensor cores.
enum class PrecisionChoice : uint8_t { Auto, Float32, BFloat16, Float16, Int8 };

struct ComputeChoice {
    DeviceChoice device = DeviceChoice::Auto;
    PrecisionChoice precision = PrecisionChoice::Auto;
};

} // namespace cnm::inline spec
