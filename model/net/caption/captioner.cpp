#include "net/caption/captioner.h"

namespace cnm {
namespace {

/// [photos, regions]: each region's weight in the pooled means.
Tensor poolingWeights(const Tensor& visible, double wholePictureShare)
{
    Tensor weights = visible / visible.sum(1, true) * (1 - wholePictureShare);
    weights.select(1, 0).add_(visible.select(1, 0), wholePictureShare);
    return weights / weights.sum(1, true);
}

} // namespace

void DecodingState::transformRows(const std::function<Tensor(const Tensor&)>& transform)
{
    for (Tensor* tensor : {&shared.vectors, &shared.regionBias, &shared.unmuted}) {
        *tensor = transform(*tensor);
    }
    for (LayerState& layer : layers) {
        for (Tensor* tensor :
             {&layer.keys, &layer.pooledGates, &layer.first.hidden, &layer.first.cell, &layer.controller.hidden,
              &layer.controller.cell, &layer.second.hidden, &layer.second.cell}) {
            *tensor = transform(*tensor);
        }
    }
}

Captioner::Captioner(Parameters parameters, const Architecture& architecture, int64_t featureWidth,
                     int64_t vocabularySize)
    : m_parameters(std::move(parameters)), m_wholePictureShare(architecture.wholePictureShare),
      m_regions(m_parameters, architecture, featureWidth), m_modules(m_parameters, architecture),
      m_words(m_parameters.get("words", {vocabularySize, architecture.hiddenWidth}, 0.2)),
      m_output(m_parameters, architecture, vocabularySize)
{
    for (int layer = 0; layer < architecture.layers; ++layer) {
        m_layers.emplace_back(m_parameters, "decoder." + std::to_string(layer), architecture);
    }
}

DecodingState Captioner::begin(const RegionBatch& photos, const Tensor& photoOfRow, const Tensor& unmuted,
                               const TrainingNoise& noise) const
{
    const auto [vectors, relations] = m_modules(m_regions(photos, noise.features), photos);
    const Tensor means =
        poolingWeights(photos.visible, m_wholePictureShare).unsqueeze(1).unsqueeze(1).matmul(vectors).squeeze(2);
    const Tensor pooled =
        noise.hidden((means.index_select(0, photoOfRow) * unmuted.slice(1, 0, 3).unsqueeze(2)).flatten(1));
    DecodingState state{{vectors.index_select(0, photoOfRow),
                         maskToBias(photos.visible).index_select(0, photoOfRow).unsqueeze(1), unmuted},
                        {},
                        relations * photos.visible.unsqueeze(1).unsqueeze(3)};
    for (const DecoderLayer& layer : m_layers) {
        state.layers.push_back(layer.begin(vectors, photoOfRow, pooled));
    }
    return state;
}

std::vector<LayerStep> Captioner::step(DecodingState& state, const Tensor& previousWords, const Tensor& imposed,
                                       const TrainingNoise& noise) const
{
    // Sparse, or every step's gradient would be a whole table of zeros.
    Tensor input = noise.hidden(at::embedding(m_words, previousWords, -1, false, true));
    std::vector<LayerStep> steps;
    for (size_t layer = 0; layer < m_layers.size(); ++layer) {
        steps.push_back(m_layers[layer].step(input, imposed, state.shared, state.layers[layer], noise.hidden));
        input = steps.back().output;
    }
    return steps;
}

} // namespace cnm
