#include "vision/regions/colour_grid.h"

namespace cnm::inline vision {
namespace {

constexpr size_t gridSide = 56;
constexpr size_t pixelsPerCell = 2;
constexpr size_t greyBins = 4;

// Narrow where English has many names: red, orange, brown and yellow lie within 70 degrees.
constexpr std::array<float, 10> hueEnds{14, 28, 44, 70, 105, 165, 200, 255, 300, 342};

float hueDegrees(float red, float green, float blue, float value, float chroma)
{
    if (value == red) {
        return 60 * std::fmod(((green - blue) / chroma) + 6, 6.0F);
    }
    return 60 * (value == green ? ((blue - red) / chroma) + 2 : ((red - green) / chroma) + 4);
}

void addPixel(const uint8_t* rgb, float weight, float* histogram)
{
    const float red = static_cast<float>(rgb[0]) / 255;
    const float green = static_cast<float>(rgb[1]) / 255;
    const float blue = static_cast<float>(rgb[2]) / 255;
    const float value = std::max({red, green, blue});
    const float chroma = value - std::min({red, green, blue});
    // Pale colours count partly as grey, so that a slight cast does not turn white into yellow.
    const float colourfulness = std::clamp((chroma - 0.03F) / 0.3F, 0.0F, 1.0F);
    histogram[std::min(static_cast<size_t>(value * greyBins), greyBins - 1)] += weight * (1 - colourfulness);
    if (colourfulness > 0) {
        const auto* end = std::ranges::upper_bound(hueEnds, hueDegrees(red, green, blue, value, chroma));
        const size_t hue = static_cast<size_t>(end - hueEnds.begin()) % hueEnds.size();
        histogram[greyBins + (2 * hue) + (value > 0.62F ? 1 : 0)] += weight * colourfulness;
    }
}

} // namespace

Tensor colourGrid(const PixelSource& photo)
{
    constexpr size_t side = gridSide * pixelsPerCell;
    const SquarePixels pixels = photo(side);
    std::vector<float> histograms(gridSide * gridSide * colourBins);
    for (size_t y = 0; y < side; ++y) {
        for (size_t x = 0; x < side; ++x) {
            const size_t cell = (y / pixelsPerCell * gridSide) + (x / pixelsPerCell);
            addPixel(&pixels.rgb[3 * ((y * side) + x)], 1.0F / (pixelsPerCell * pixelsPerCell),
                     &histograms[cell * colourBins]);
        }
    }
    return toTensor(histograms, {gridSide, gridSide, colourBins});
}

} // namespace cnm::inline vision
