#pragma once

#include <cstdint>
#include <functional>
#include <vector>

namespace cnm::inline base {

/// A square picture: rows of sRGB bytes, three to a pixel.
struct SquarePixels {
    int side = 0;
    std::vector<uint8_t> rgb;
};

/// Gives one upright photo squashed to a square of any side. This is how pixels reach code that has no Qt or OpenCV.
using PixelSource = std::function<SquarePixels(int side)>;

} // namespace cnm::inline base
