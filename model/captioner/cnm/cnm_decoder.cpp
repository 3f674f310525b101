// CNM's stack of decoder layers.
#include "captioner/cnm/decoder_layer.h"

namespace cnm::inline captioner {
namespace {

/// [photos, modules, regions]: each region's weight in the pooled means. A region that is to be described has half.
Tensor poolingWeights(const Tensor& readable, const Tensor& isSubject, const Architecture& architecture)
{
    Tensor weights = readable / readable.sum(2, true) * (1 - architecture.wholePictureShare);
    weights.select(2, 0).add_(readable.select(2, 0), architecture.wholePictureShare);
    weights = architecture.pooledMeans ? weights / weights.sum(2, true) : at::zeros_like(weights);
    if (!architecture.describes) {
        return weights;
    }
    const Tensor subject = isSubject.unsqueeze(1) * readable;
    return weights.lerp(subject, subject.sum(2, true) / 2);
}

class CnmRun : public DecoderRun {
public:
    CnmRun(const std::vector<DecoderLayer>& layers, const Architecture& architecture, const DecoderInput& input)
        : m_layers(layers)
    {
        Tensor means = poolingWeights(input.memory.readable, input.photos.isSubject, architecture)
                           .unsqueeze(2)
                           .matmul(input.memory.vectors)
                           .squeeze(2)
                           .index_select(0, input.context.photoOfRow);
        if (architecture.hasFunctionModule()) {
            means = means * input.context.unmuted.slice(1, 0, -1).unsqueeze(2);
        }
        const Tensor pooled = input.dropout(means.flatten(1));
        for (const DecoderLayer& layer : layers) {
            m_states.push_back(layer.begin(input, pooled));
        }
    }

    std::vector<LayerStep> step(const Tensor& word, const StepContext& context, const Dropout& dropout) override
    {
        std::vector<LayerStep> steps;
        steps.reserve(m_layers.size());
        for (size_t layer = 0; layer < m_layers.size(); ++layer) {
            steps.push_back(
                m_layers[layer].step(layer == 0 ? word : steps.back().output, context, m_states[layer], dropout));
        }
        return steps;
    }

    void transformRows(const RowTransform& transform) override
    {
        for (LayerState& layer : m_states) {
            for (Tensor* tensor : {&layer.pooledGates, &layer.first.hidden, &layer.first.cell, &layer.controller.hidden,
                                   &layer.controller.cell, &layer.second.hidden, &layer.second.cell}) {
                *tensor = transform(*tensor);
            }
        }
    }

private:
    const std::vector<DecoderLayer>& m_layers;
    std::vector<LayerState> m_states;
};

} // namespace

Decoder cnmDecoder(const DecoderSetup& setup)
{
    std::vector<DecoderLayer> layers;
    layers.reserve(setup.architecture.layers);
    for (int layer = 0; layer < setup.architecture.layers; ++layer) {
        layers.emplace_back(setup.parameters, "decoder." + std::to_string(layer), setup.architecture, setup.attention);
    }
    return [layers, architecture = setup.architecture](const DecoderInput& input) {
        return std::make_unique<CnmRun>(layers, architecture, input);
    };
}

} // namespace cnm::inline captioner
