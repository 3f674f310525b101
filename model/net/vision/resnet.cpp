#include "net/vision/resnet.h"

#include <ATen/ops/max_pool2d.h>

namespace cnm {

using frozen::Activation;

ResNet::ResNet(const frozen::Weights& weights, int inputSide) : m_stem(weights / "conv1", weights / "bn1", 2, inputSide)
{
    int side = inputSide / 4;
    for (int stage = 1; stage <= 4; ++stage) {
        const auto blocks = weights / ("layer" + std::to_string(stage));
        for (int index = 0; index == 0 || (blocks / std::to_string(index)).has("conv1.weight"); ++index) {
            const auto block = blocks / std::to_string(index);
            const int stride = stage > 1 && index == 0 ? 2 : 1;
            m_blocks.push_back({{block / "conv1", block / "bn1", 1, side},
                                {block / "conv2", block / "bn2", stride, side},
                                {block / "conv3", block / "bn3", 1, side / stride},
                                std::nullopt});
            if (index == 0) {
                m_blocks.back().shortcut.emplace(block / "downsample.0", block / "downsample.1", stride, side);
            }
            side /= stride;
        }
    }
}

Tensor ResNet::forward(const Tensor& image) const
{
    Tensor map = at::max_pool2d(m_stem(image, Activation::Relu), 3, 2, 1);
    for (const Block& block : m_blocks) {
        const Tensor inner = block.filter(block.reduce(map, Activation::Relu), Activation::Relu);
        map = block.expand.addAndRelu(inner, block.shortcut ? (*block.shortcut)(map, Activation::None) : map);
    }
    return map;
}

} // namespace cnm
