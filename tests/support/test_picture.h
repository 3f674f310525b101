#pragma once

#include "base/pixels.h"
#include "hub/weights_store.h"
#include "support/testing.h"
#include "tensor/safetensors.h"

#include <QImage>

namespace cnm::testing {

inline TensorFile weightsOf(const std::string& network)
{
    return TensorFile(weightsFinder({})(network));
}

/// The top left of the test picture, whose pixels are doubled if it would be too small.
inline SquarePixels testPixels(int side)
{
    const QImage picture(qt(fixture("vision/picture.png")));
    const int zoom = side > picture.width() ? 2 : 1;
    SquarePixels pixels{side};
    for (int index = 0; index < side * side; ++index) {
        const QColor colour = picture.pixelColor(index % side / zoom, index / side / zoom);
        for (const int channel : {colour.red(), colour.green(), colour.blue()}) {
            pixels.rgb.push_back(static_cast<uint8_t>(channel));
        }
    }
    return pixels;
}

inline double largestDifference(const Tensor& ours, const Tensor& theirs)
{
    return (ours.cpu() - theirs).abs().max().item<double>();
}

} // namespace cnm::testing
