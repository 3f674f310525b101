#include "vision/regions/erasure.h"

#include <algorithm>
#include <cmath>

namespace cnm::inline vision {

PixelSource withoutBoxes(PixelSource photo, std::vector<Box> boxes)
{
    return [photo = std::move(photo), boxes = std::move(boxes)](int side) {
        SquarePixels pixels = photo(side);
        const auto lineAt = [side](float place) { return std::clamp<ptrdiff_t>(std::lround(place), 0, side); };
        for (const Box& fractions : boxes) {
            const Box box = fractions.scaled(static_cast<float>(side), static_cast<float>(side));
            for (ptrdiff_t row = lineAt(box.y); row < lineAt(box.y + box.height); ++row) {
                const auto start = pixels.rgb.begin() + (3 * row * side);
                std::fill(start + (3 * lineAt(box.x)), start + (3 * lineAt(box.x + box.width)), erasedGrey);
            }
        }
        return pixels;
    };
}

} // namespace cnm::inline vision
