#pragma once

#include <cstdint>

namespace cnm::inline vision::frozen {

enum class Activation : uint8_t { None, Relu, Gelu, TanhGelu };

} // namespace cnm::inline vision::frozen
