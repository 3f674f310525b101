#pragma once

#include "vision/layers/frozen_layers.h"

#include <optional>

namespace cnm::inline vision {

/// The trunk of a RegNetY (Radosavovic et al. 2020) under timm's names. Its depths and groups are read from the
/// weights.
class RegNet {
public:
    static constexpr int inputSide = 224;
    static constexpr auto normalisation = frozen::Normalisation::ImageNet;

    explicit RegNet(const frozen::Weights& weights);

    /// [batch, 3, H, W] to [batch, channels, H / 32, W / 32].
    [[nodiscard]] Tensor forward(const Tensor& image) const;

private:
    struct Block {
        frozen::Convolution reduce;
        frozen::Convolution filter;
        frozen::Linear squeeze;
        frozen::Linear excite;
        frozen::Convolution expand;
        std::optional<frozen::Convolution> shortcut;
    };

    frozen::Convolution m_stem;
    std::vector<Block> m_blocks;
};

} // namespace cnm::inline vision
