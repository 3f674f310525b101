#pragma once

#include "vision/layers/frozen_layers.h"

namespace cnm::inline vision {

/// The trunk of a DenseNet (Huang et al. 2017) under timm's names. Its depth is read from the weights.
class DenseNet {
public:
    static constexpr int inputSide = 224;
    static constexpr auto normalisation = frozen::Normalisation::ImageNet;

    explicit DenseNet(const frozen::Weights& weights);

    /// [batch, 3, H, W] to [batch, channels, H / 32, W / 32], after the last ReLU.
    [[nodiscard]] Tensor forward(const Tensor& image) const;

private:
    struct Layer {
        frozen::BatchNorm norm;
        frozen::Convolution reduce;
        frozen::Convolution filter;
    };
    struct Block {
        std::vector<Layer> layers;
        frozen::BatchNorm closingNorm;
    };

    frozen::Convolution m_stem;
    std::vector<Block> m_blocks;
    std::vector<frozen::Convolution> m_transitions; ///< Between the blocks.
};

} // namespace cnm::inline vision
