#include "vision/backbones/regnet.h"

namespace cnm::inline vision {
namespace {

using frozen::Activation;

frozen::Convolution convolutionOf(const frozen::Weights& unit, const frozen::Convolution::Shape& shape)
{
    return {unit / "conv", unit / "bn", shape};
}

frozen::Linear linearOf(const frozen::Weights& pointwise)
{
    return {pointwise["weight"].flatten(1), pointwise["bias"], pointwise};
}

} // namespace

RegNet::RegNet(const frozen::Weights& weights) : m_stem(convolutionOf(weights / "stem", {inputSide, 2}))
{
    int side = inputSide / 2;
    for (int stage = 1; stage <= 4; ++stage) {
        const auto blockOf = [&](int index) { return weights / c10::str("s", stage, ".b", index); };
        for (int index = 1; index == 1 || blockOf(index).has("conv1.conv.weight"); ++index) {
            const auto block = blockOf(index);
            const int stride = index == 1 ? 2 : 1;
            const Tensor grouped = block["conv2.conv.weight"];
            m_blocks.push_back({convolutionOf(block / "conv1", {side}),
                                convolutionOf(block / "conv2", {side, stride, grouped.size(0) / grouped.size(1)}),
                                linearOf(block / "se.fc1"), linearOf(block / "se.fc2"),
                                convolutionOf(block / "conv3", {side / stride}), std::nullopt});
            if (index == 1) {
                m_blocks.back().shortcut = convolutionOf(block / "downsample", {side, stride});
            }
            side /= stride;
        }
    }
}

Tensor RegNet::forward(const Tensor& image) const
{
    Tensor map = m_stem(image, Activation::Relu);
    for (const Block& block : m_blocks) {
        const Tensor inner = block.filter(block.reduce(map, Activation::Relu), Activation::Relu);
        const Tensor gates = block.excite(block.squeeze(inner.mean(at::IntArrayRef{2, 3}), Activation::Relu)).sigmoid();
        map = block.expand.addAndRelu(inner * gates.unsqueeze(2).unsqueeze(3),
                                      block.shortcut ? (*block.shortcut)(map, Activation::None) : map);
    }
    return map;
}

} // namespace cnm::inline vision
