#pragma once

#include "vision/layers/frozen_layers.h"

#include <optional>

namespace cnm::inline vision {

/// The trunk of a ResNet (He et al. 2016) under timm's names. Its depth and kind of block are read from the weights.
class ResNet {
public:
    static constexpr int inputSide = 224;
    static constexpr auto normalisation = frozen::Normalisation::ImageNet;

    /// It is fastest on square images of `side`.
    explicit ResNet(const frozen::Weights& weights, int side = inputSide);

    /// [batch, 3, H, W] to [batch, channels, H / 32, W / 32].
    [[nodiscard]] Tensor forward(const Tensor& image) const;

private:
    struct Block {
        std::vector<frozen::Convolution> path; ///< Three in a bottleneck, two in ResNet-18.
        std::optional<frozen::Convolution> shortcut;
    };

    frozen::Convolution m_stem;
    std::vector<Block> m_blocks;
};

} // namespace cnm::inline vision
