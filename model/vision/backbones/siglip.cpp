#include "vision/backbones/siglip.h"

#include "vision/regions/roi_pooling.h"

namespace cnm::inline vision {
namespace {

using frozen::Activation;

constexpr int siglipLayers = 12;
constexpr int64_t siglipHeads = 12;
constexpr int64_t siglipPatchSide = 16;
constexpr int64_t siglipGridSide = SiglipVision::inputSide / siglipPatchSide;
constexpr double siglipEpsilon = 1e-6;

frozen::Linear patchProjection(const frozen::Weights& convolution)
{
    return {convolution["weight"].flatten(1), convolution["bias"], convolution};
}

/// Regions are pooled on the CPU, at its own best speed unless float32 was asked for.
frozen::Weights onCpu(frozen::Weights weights)
{
    const bool isExact = weights.compute.visionType == at::kFloat && weights.compute.int8 == Int8Layers::None;
    weights.compute = isExact ? Compute() : openCompute({DeviceChoice::Cpu});
    return weights;
}

} // namespace

SiglipEncoder::SiglipEncoder(const frozen::Weights& tower, const std::string& closingNorm)
    : m_closingNorm(tower / closingNorm, siglipEpsilon)
{
    for (int index = 0; index < siglipLayers; ++index) {
        const auto layer = tower / "encoder.layers" / std::to_string(index);
        m_layers.push_back({{layer / "layer_norm1", siglipEpsilon},
                            {layer / "layer_norm2", siglipEpsilon},
                            frozen::joined(layer / "self_attn", {"q_proj", "k_proj", "v_proj"}),
                            frozen::Linear(layer / "self_attn.out_proj"),
                            frozen::Linear(layer / "mlp.fc1"),
                            frozen::Linear(layer / "mlp.fc2")});
    }
}

Tensor SiglipEncoder::operator()(Tensor tokens) const
{
    for (const auto& layer : m_layers) {
        tokens = layer(tokens, siglipHeads, Activation::TanhGelu);
    }
    return m_closingNorm(tokens);
}

SiglipHead::SiglipHead(const frozen::Weights& head)
    : m_norm(head / "layernorm", siglipEpsilon), m_output(head / "attention.out_proj"), m_widen(head / "mlp.fc1"),
      m_narrow(head / "mlp.fc2")
{
    const auto weights = head["attention.in_proj_weight"].chunk(3);
    const auto biases = head["attention.in_proj_bias"].chunk(3);
    const Tensor query = at::linear(head["probe"].flatten(), weights[0], biases[0]).view({siglipHeads, 1, -1});
    // The keys' bias adds the same to every token's logit, so it drops out.
    m_probeKeys = query.bmm(weights[1].unflatten(0, {siglipHeads, -1})).squeeze(1) / std::sqrt(query.size(2));
    m_valueWeights = weights[2].unflatten(0, {siglipHeads, -1}).mT().contiguous();
    m_valueBias = biases[2].clone();
}

Tensor SiglipHead::pool(const Tensor& cells, const std::vector<Region>& regions) const
{
    const Tensor tokens = cells.flatten(0, 1);
    const Tensor inBox = cellShares(regions, cells.size(0), cells.size(1)).log();
    const Tensor attention = (m_probeKeys.mm(tokens.t()).unsqueeze(1) + inBox).softmax(2);
    // Pooling before the values' projection projects one vector for each region, not every token.
    return attention.matmul(tokens).bmm(m_valueWeights).transpose(0, 1).flatten(1) + m_valueBias;
}

Tensor SiglipHead::project(const Tensor& values) const
{
    const Tensor pooled = m_output(values);
    return m_narrow.addedTo(pooled, m_widen(m_norm(pooled), Activation::TanhGelu));
}

SiglipVision::SiglipVision(const frozen::Weights& weights)
    : m_patchProjection(patchProjection(weights / "vision_model.embeddings.patch_embedding")),
      m_positions(weights["vision_model.embeddings.position_embedding.weight"]),
      m_encoder(weights / "vision_model", "post_layernorm"),
      m_head(std::make_shared<SiglipHead>(onCpu(weights / "vision_model.head"))),
      m_network(weights, inputSide, frozen::Normalisation::Symmetric, std::bind_front(&SiglipVision::forward, this))
{
}

Tensor SiglipVision::forward(const Tensor& image) const
{
    return m_encoder(m_patchProjection.addedTo(m_positions, frozen::patchesOf(image, siglipPatchSide)));
}

std::vector<FeatureGrid> SiglipVision::encodeAll(std::span<const PixelSource> photos) const
{
    const auto pool = [head = m_head](const Tensor& cells, const std::vector<Region>& regions) {
        return head->pool(cells, regions);
    };
    const auto project = [head = m_head](const Tensor& pooled) { return head->project(pooled); };
    std::vector<FeatureGrid> grids;
    for (const Tensor& cells : m_network(photos).unflatten(1, {siglipGridSide, siglipGridSide}).unbind(0)) {
        grids.push_back({.cells = cells, .pool = pool, .project = project});
    }
    return grids;
}

SiglipText::SiglipText(const frozen::Weights& weights)
    : m_compute(weights.compute), m_encoder(weights / "text_model", "final_layer_norm"),
      m_head(weights / "text_model.head")
{
}

Tensor SiglipText::operator()(const Tensor& embedded) const
{
    const Tensor states = m_encoder(toDevice(embedded, m_compute.device));
    return toHost(m_head(states.select(1, -1).contiguous()).to(at::kFloat));
}

} // namespace cnm::inline vision
