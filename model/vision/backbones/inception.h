#pragma once

#include "vision/layers/frozen_layers.h"

namespace cnm::inline vision {

/// The trunk of InceptionV3 (Szegedy et al. 2016) under timm's names, without the auxiliary head.
class Inception {
public:
    static constexpr int inputSide = 299;
    static constexpr auto normalisation = frozen::Normalisation::Symmetric;

    explicit Inception(const frozen::Weights& weights);

    /// [batch, 3, 299, 299] to [batch, 2048, 8, 8].
    [[nodiscard]] Tensor forward(const Tensor& image) const { return m_network(image); }

private:
    std::function<Tensor(const Tensor&)> m_network;
};

} // namespace cnm::inline vision
