#include "vision/backbones/siglip.h"

#include "vision/regions/roi_pooling.h"

#include <ATen/ops/upsample_bicubic2d.h>

namespace cnm::inline vision {
namespace {

using frozen::Activation;

constexpr int siglipLayers = 12;
constexpr int64_t siglipHeads = 12;
constexpr int64_t siglipPatchSide = 16;
constexpr int64_t siglipGridSide = SiglipVision::inputSide / siglipPatchSide;
/// SigLIP learnt only one size. At 10 cells it loses a tenth of its score, and at 8 two thirds.
constexpr int64_t glanceGridSide = 12;
constexpr double siglipEpsilon = 1e-6;

frozen::Linear patchProjection(const frozen::Weights& convolution)
{
    return {convolution["weight"].flatten(1), convolution["bias"], convolution};
}

Tensor positionsForGlance(const Tensor& positions)
{
    const Tensor map = positions.detach().cpu().permute({2, 0, 1}).unsqueeze(0);
    const Tensor smaller = at::upsample_bicubic2d(map, {glanceGridSide, glanceGridSide}, false)[0];
    return smaller.permute({1, 2, 0}).contiguous().to(positions.device());
}

frozen::Weights onCpuInFloat32(frozen::Weights weights)
{
    weights.compute = {};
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
      m_positions(weights["vision_model.embeddings.position_embedding.weight"].unflatten(0, {siglipGridSide, -1})),
      m_glancePositions(positionsForGlance(m_positions)), m_encoder(weights / "vision_model", "post_layernorm"),
      m_head(std::make_shared<SiglipHead>(onCpuInFloat32(weights / "vision_model.head")))
{
}

std::vector<FeatureGrid> SiglipVision::encodeAll(std::span<const PixelSource> photos) const
{
    return gridsOf(photos, m_positions);
}

FeatureGrid SiglipVision::glanceAt(const PixelSource& photo) const
{
    return gridsOf({&photo, 1}, m_glancePositions).front();
}

std::vector<FeatureGrid> SiglipVision::gridsOf(std::span<const PixelSource> photos, const Tensor& positions) const
{
    const int64_t across = positions.size(0);
    const Tensor images = frozen::normalisedImages(photos, static_cast<int>(across * siglipPatchSide),
                                                   positions.device(), frozen::Normalisation::Symmetric);
    const Tensor tokens =
        m_encoder(m_patchProjection.addedTo(positions.flatten(0, 1), frozen::patchesOf(images, siglipPatchSide)));
    const auto pool = [head = m_head](const Tensor& cells, const std::vector<Region>& regions) {
        return head->pool(cells, regions);
    };
    const auto project = [head = m_head](const Tensor& pooled) { return head->project(pooled); };
    std::vector<FeatureGrid> grids;
    for (const Tensor& cells : toHost(tokens).unflatten(1, {across, across}).unbind(0)) {
        grids.push_back({.cells = cells, .pool = pool, .project = project});
    }
    return grids;
}

SiglipText::SiglipText(const frozen::Weights& weights)
    : m_pieces(onCpuInFloat32(weights)["text_model.embeddings.token_embedding.weight"]),
      m_positions(weights["text_model.embeddings.position_embedding.weight"]),
      m_encoder(weights / "text_model", "final_layer_norm"), m_head(weights / "text_model.head")
{
}

Tensor SiglipText::operator()(const Tensor& pieces) const
{
    const Tensor states = m_encoder(toDevice(at::embedding(m_pieces, pieces), m_positions.device()) + m_positions);
    return toHost(m_head(states.select(1, -1).contiguous()).to(at::kFloat));
}

} // namespace cnm::inline vision
