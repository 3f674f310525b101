#include "vision/backbones/densenet.h"

#include <ATen/ops/avg_pool2d.h>
#include <ATen/ops/max_pool2d.h>

namespace cnm::inline vision {

using frozen::Activation;

DenseNet::DenseNet(const frozen::Weights& weights)
    : m_stem(weights / "features.conv0", weights / "features.norm0", {.inputSide = inputSide, .stride = 2})
{
    constexpr int blockCount = 4;
    const auto features = weights / "features";
    int side = inputSide / 4;
    for (int block = 1; block <= blockCount; ++block) {
        const auto layerOf = [&](int index) { return features / c10::str("denseblock", block, ".denselayer", index); };
        std::vector<Layer> layers;
        for (int index = 1; index == 1 || layerOf(index).has("conv1.weight"); ++index) {
            const auto layer = layerOf(index);
            layers.push_back({frozen::BatchNorm(layer / "norm1"),
                              {layer / "conv1", layer / "norm2", {side}},
                              {layer / "conv2", {side}}});
        }
        const auto transition = features / c10::str("transition", block);
        m_blocks.push_back({layers, frozen::BatchNorm(block < blockCount ? transition / "norm" : features / "norm5")});
        if (block < blockCount) {
            side /= 2;
            m_transitions.push_back({transition / "conv", {side}});
        }
    }
}

Tensor DenseNet::forward(const Tensor& image) const
{
    Tensor map = at::max_pool2d(m_stem(image, Activation::Relu), 3, 2, 1);
    for (size_t index = 0; index < m_blocks.size(); ++index) {
        for (const Layer& layer : m_blocks[index].layers) {
            const Tensor reduced = layer.reduce(layer.norm(map).relu_(), Activation::Relu);
            map = at::cat({map, layer.filter(reduced, Activation::None)}, 1);
        }
        map = m_blocks[index].closingNorm(map).relu_();
        if (index < m_transitions.size()) {
            // Pooling commutes with a 1 x 1 convolution, which has a quarter of the work when it comes second.
            map = m_transitions[index](at::avg_pool2d(map, 2), Activation::None);
        }
    }
    return map;
}

} // namespace cnm::inline vision
