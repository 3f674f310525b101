#include "vision/backbones/resnet.h"

#include <ATen/ops/max_pool2d.h>

#include <span>

namespace cnm::inline vision {

using frozen::Activation;

namespace {

/// 3 x 3 with a stride of 2. LibTorch has none for bytes in this layout; their sides are even.
Tensor maxPooled(Tensor map)
{
    if (map.scalar_type() != at::kByte) {
        return at::max_pool2d(map, 3, 2, 1);
    }
    for (const int64_t axis : {2, 3}) {
        const Tensor odd = map.slice(axis, 1, INT64_MAX, 2);
        map = map.slice(axis, 0, INT64_MAX, 2).maximum(odd);
        map.slice(axis, 1).clamp_min_(odd.slice(axis, 0, -1));
    }
    return map;
}

} // namespace

ResNet::ResNet(const frozen::Weights& weights, int side)
    : m_stem(weights / "conv1", weights / "bn1", {.inputSide = side, .stride = 2})
{
    side /= 4;
    const int depth = weights.has("layer1.0.conv3.weight") ? 3 : 2;
    for (int stage = 1; stage <= 4; ++stage) {
        const auto blocks = weights / ("layer" + std::to_string(stage));
        for (int index = 0; index == 0 || (blocks / std::to_string(index)).has("conv1.weight"); ++index) {
            const auto names = blocks / std::to_string(index);
            const int stride = stage > 1 && index == 0 ? 2 : 1;
            Block& block = m_blocks.emplace_back();
            if (names.has("downsample.0.weight")) {
                block.shortcut = {names / "downsample.0", names / "downsample.1", {side, stride}};
            }
            for (int place = 1; place <= depth; ++place) {
                const int ownStride = place == depth - 1 ? stride : 1; // On the first 3 x 3.
                block.path.push_back({names / ("conv" + std::to_string(place)),
                                      names / ("bn" + std::to_string(place)),
                                      {side, ownStride}});
                side /= ownStride;
            }
        }
    }
}

Tensor ResNet::forward(const Tensor& image) const
{
    Tensor map = maxPooled(m_stem(image, Activation::Relu));
    for (const Block& block : m_blocks) {
        Tensor inner = map;
        for (const frozen::Convolution& convolution : std::span(block.path).first(block.path.size() - 1)) {
            inner = convolution(inner, Activation::Relu);
        }
        const std::optional<frozen::Convolution>& shortcut = block.shortcut;
        map = block.path.back().addAndRelu(inner, shortcut ? (*shortcut)(map, Activation::None) : map);
    }
    return m_blocks.back().path.back().numbersOf(map);
}

} // namespace cnm::inline vision
