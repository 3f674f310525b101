#pragma once

#include "net/vision/frozen_layers.h"

#include <optional>

namespace cnm {

/// The trunk of a bottleneck ResNet under timm's names. Its depth is read from the weights.
class ResNet {
public:
    /// It is fastest on square images of `inputSide`.
    ResNet(const frozen::Weights& weights, int inputSide);

    /// [batch, 3, H, W] to [batch, 2048, H / 32, W / 32].
    [[nodiscard]] Tensor forward(const Tensor& image) const;

private:
    struct Block {
        frozen::Convolution reduce;
        frozen::Convolution filter;
        frozen::Convolution expand;
        std::optional<frozen::Convolution> shortcut;
    };

    frozen::Convolution m_stem;
    std::vector<Block> m_blocks;
};

} // namespace cnm
