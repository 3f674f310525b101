#include "net/caption/captioner.h"

namespace cnm {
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

} // namespace

void DecodingState::transformRows(const std::function<Tensor(const Tensor&)>& transform)
{
    for (Tensor* tensor : {&shared.photoOfRow, &shared.unmuted}) {
        *tensor = transform(*tensor);
    }
    if (grid) {
        for (Tensor* tensor : {&grid->summary, &grid->seen, &grid->lstm.hidden, &grid->lstm.cell}) {
            *tensor = transform(*tensor);
        }
    }
    for (LayerState& layer : layers) {
        for (Tensor* tensor : {&layer.pooledGates, &layer.first.hidden, &layer.first.cell, &layer.controller.hidden,
                               &layer.controller.cell, &layer.second.hidden, &layer.second.cell}) {
            *tensor = transform(*tensor);
        }
    }
}

Captioner::Captioner(Parameters parameters, const Architecture& architecture, FeatureShape features,
                     int64_t vocabularySize, const std::string& attention)
    : m_parameters(std::move(parameters)), m_architecture(architecture), m_attention(findAttentionType(attention)),
      m_regions(m_parameters, architecture, features), m_modules(m_parameters, architecture, m_regions.width()),
      m_words(m_parameters.get("words", {vocabularySize, architecture.hiddenWidth}, 0.2)),
      m_output(m_parameters, architecture, vocabularySize), m_dictionary(m_parameters, architecture, m_regions.width())
{
    if (architecture.isClassical()) {
        m_grid.emplace(m_parameters, architecture, attention, features.width);
        return;
    }
    for (int layer = 0; layer < architecture.layers; ++layer) {
        m_layers.emplace_back(m_parameters, "decoder." + std::to_string(layer), architecture, attention);
    }
    if (architecture.nameSlots > 0) {
        m_copier.emplace(m_parameters, architecture, features.width);
    }
}

DecodingState Captioner::begin(const RegionBatch& photos, const Tensor& photoOfRow, const Tensor& unmuted,
                               const TrainingNoise& noise) const
{
    const RegionPacking packing(photos.visible);
    const Tensor regions = photos.words.defined()
                               ? m_dictionary.asRegions(at::embedding(m_words, packing.pack(photos.words)))
                               : m_regions(photos, packing, noise.features);
    if (m_grid) {
        const SharedState shared{photos.visible.unsqueeze(1).clone(), photoOfRow, unmuted};
        shared.readable.select(2, 0).zero_();
        return {.shared = shared, .grid = m_grid->begin(regions, packing, shared, noise.hidden)};
    }
    const auto [packed, readable, relations] = m_modules(regions, photos, packing);
    const Tensor vectors = padded(packed, packing);
    Tensor means = poolingWeights(readable, photos.isSubject, m_architecture)
                       .unsqueeze(2)
                       .matmul(vectors)
                       .squeeze(2)
                       .index_select(0, photoOfRow);
    if (m_architecture.hasFunctionModule()) {
        means = means * unmuted.slice(1, 0, visualModuleCount).unsqueeze(2);
    }
    const Tensor pooled = noise.hidden(means.flatten(1));
    DecodingState state{{readable, photoOfRow, unmuted, &m_dictionary}, {}, relations};
    for (const DecoderLayer& layer : m_layers) {
        state.layers.push_back(layer.begin({packed, vectors, readable, &packing}, pooled, noise.hidden));
    }
    if (m_copier && photos.names.heads.defined()) {
        state.names = m_copier->begin(photos.names, knownVectors(photos.names.heads), noise.features);
    }
    return state;
}

std::vector<LayerStep> Captioner::step(DecodingState& state, const Tensor& previousWords, const Tensor& imposed,
                                       const TrainingNoise& noise) const
{
    Tensor input = noise.hidden(vectorsOf(previousWords, state));
    if (m_grid && state.grid) {
        return {m_grid->step(input, state.shared, *state.grid, noise.hidden)};
    }
    std::vector<LayerStep> steps;
    for (size_t layer = 0; layer < m_layers.size(); ++layer) {
        steps.push_back(m_layers[layer].step(input, imposed, state.shared, state.layers[layer], noise.hidden));
        input = steps.back().output;
    }
    return steps;
}

Tensor Captioner::knownVectors(const Tensor& words) const
{
    // Sparse on the CPU, or every step's gradient would be a whole table of zeros.
    return at::embedding(m_words, words, -1, false, m_words.is_cpu());
}

Tensor Captioner::vectorsOf(const Tensor& words, const DecodingState& state) const
{
    if (!state.names) {
        return knownVectors(words);
    }
    const Tensor forms = words - m_words.size(0);
    const Tensor ofNames = state.names->inputs.index_select(
        0, forms.clamp_min(0).add(state.shared.photoOfRow, state.names->biases.size(1)));
    return ofNames.where(forms.ge(0).unsqueeze(1), knownVectors(words.clamp_max(m_words.size(0) - 1)));
}

NameLogits Captioner::nameLogits(const LayerStep& step, const DecodingState& state) const
{
    return m_copier && state.names ? m_copier->logitsOf(*state.names, step, state.shared.photoOfRow) : NameLogits();
}

Tensor Captioner::logProbabilities(const LayerStep& step, const DecodingState& state) const
{
    return m_output.logProbabilities(step.output, nameLogits(step, state));
}

Tensor Captioner::surprisals(const LayerStep& step, const DecodingState& state, const Tensor& words) const
{
    return m_output.surprisals(step.output, words, nameLogits(step, state));
}

} // namespace cnm
