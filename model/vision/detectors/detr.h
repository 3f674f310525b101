#pragma once

#include "vision/backbones/resnet.h"
#include "vision/detectors/detector.h"
#include "vision/layers/photo_network.h"

namespace cnm::inline vision {

/// The DETR object detector (Carion et al. 2020), on the weights of facebook/detr-resnet-50.
class Detr : public Detector {
public:
    static constexpr const char* name = "detr_resnet50";
    static constexpr int inputSide = 384; ///< It is faster than 512, and as many subjects are named.

    static constexpr int64_t classes = 92; ///< The last is "no object".

    explicit Detr(const frozen::Weights& weights, int side = inputSide);

    /// [photos, 100, classes + 4]: the logits, and then each box's centre x, centre y, width and height as fractions.
    [[nodiscard]] Tensor predictionsFor(std::span<const PixelSource> photos) const { return m_network(photos); }

    [[nodiscard]] std::vector<std::vector<Region>> detectAll(std::span<const PixelSource> photos,
                                                             float minScore) const override;

private:
    struct Attention {
        Attention(const frozen::Weights& layer, const std::string& kind);
        /// Attends from `states` to `memory`, adds the result and normalises.
        Tensor operator()(const Tensor& states, const Tensor& statePositions, const Tensor& memory,
                          const Tensor& memoryPositions) const;

        frozen::Linear query, key, value, output;
        frozen::LayerNorm norm;
    };

    struct Layer {
        explicit Layer(const frozen::Weights& layer);
        [[nodiscard]] Tensor feedForward(const Tensor& states) const;

        Attention self;
        frozen::Linear widen, narrow;
        frozen::LayerNorm norm;
    };

    [[nodiscard]] Tensor forward(const Tensor& image) const;

    ResNet m_trunk;
    frozen::Linear m_projection;
    Tensor m_cellPositions;
    Tensor m_queryPositions;
    std::vector<Layer> m_encoder;
    std::vector<std::pair<Layer, Attention>> m_decoder; ///< Each with its attention to the encoder.
    frozen::LayerNorm m_closingNorm;
    frozen::Linear m_classifier;
    std::vector<frozen::Linear> m_boxLayers;
    frozen::PhotoNetwork m_network;
};

} // namespace cnm::inline vision
