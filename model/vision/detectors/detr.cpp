#include "vision/detectors/detr.h"

#include "text/object_classes.h"
#include "vision/layers/head_attention.h"

#include <numbers>

namespace cnm::inline vision {
namespace {

using frozen::Activation;

constexpr int detrLayers = 6;
constexpr int detrCellSide = 32;
constexpr int64_t detrHeads = 8;
constexpr double detrEpsilon = 1e-5;

/// [length, 128]: sines and cosines of the position along one axis.
Tensor axisCode(int64_t length)
{
    constexpr int64_t frequencies = 64;
    const Tensor angle =
        at::arange(1, length + 1, at::kFloat) * (2 * std::numbers::pi / (static_cast<double>(length) + 1e-6));
    const Tensor phase =
        angle.unsqueeze(1) * (at::arange(frequencies, at::kFloat) * (-std::log(1e4) / frequencies)).exp();
    return at::stack({phase.sin(), phase.cos()}, 2).flatten(1);
}

Tensor positionCode(int64_t side)
{
    const Tensor code = axisCode(side);
    return at::cat({code.unsqueeze(1).expand({-1, side, -1}), code.expand({side, -1, -1})}, 2)
        .view({1, side * side, -1});
}

Box boxInsidePhoto(const float* centred)
{
    const auto clamp = [](float value) { return std::clamp(value, 0.0F, 1.0F); };
    const float left = clamp(centred[0] - (centred[2] / 2));
    const float top = clamp(centred[1] - (centred[3] / 2));
    return {left, top, clamp(centred[0] + (centred[2] / 2)) - left, clamp(centred[1] + (centred[3] / 2)) - top};
}

} // namespace

Detr::Attention::Attention(const frozen::Weights& layer, const std::string& kind)
    : query(layer / kind / "q_proj"), key(layer / kind / "k_proj"), value(layer / kind / "v_proj"),
      output(layer / kind / "out_proj"), norm(layer / (kind + "_layer_norm"), detrEpsilon)
{
}

Tensor Detr::Attention::operator()(const Tensor& states, const Tensor& statePositions, const Tensor& memory,
                                   const Tensor& memoryPositions) const
{
    const Tensor attended =
        frozen::attend(query(states + statePositions), key(memory + memoryPositions), value(memory), detrHeads);
    return norm(output.addedTo(states, attended));
}

Detr::Layer::Layer(const frozen::Weights& layer)
    : self(layer, "self_attn"), widen(layer / "fc1"), narrow(layer / "fc2"),
      norm(layer / "final_layer_norm", detrEpsilon)
{
}

Tensor Detr::Layer::feedForward(const Tensor& states) const
{
    return norm(narrow.addedTo(states, widen(states, Activation::Relu)));
}

Detr::Detr(const frozen::Weights& weights, int side)
    : m_trunk(weights / "model.backbone.conv_encoder.model", side),
      m_projection(weights["model.input_projection.weight"].flatten(1), weights["model.input_projection.bias"],
                   weights / "model.input_projection"),
      m_cellPositions(toDevice(positionCode(side / detrCellSide), weights.compute.device)),
      m_queryPositions(weights["model.query_position_embeddings.weight"].unsqueeze(0)),
      m_closingNorm(weights / "model.decoder.layernorm", detrEpsilon),
      // The heads stay in float32: bfloat16 would round a box to 1/256 of the photo.
      m_classifier(frozen::Weights{weights.file, {weights.compute.device, at::kFloat}, "class_labels_classifier."}),
      m_network(weights, side, frozen::Normalisation::ImageNet, std::bind_front(&Detr::forward, this))
{
    for (int index = 0; index < detrLayers; ++index) {
        m_encoder.emplace_back(weights / "model.encoder.layers" / std::to_string(index));
        const auto layer = weights / "model.decoder.layers" / std::to_string(index);
        m_decoder.emplace_back(Layer(layer), Attention(layer, "encoder_attn"));
    }
    for (const char* index : {"0", "1", "2"}) {
        m_boxLayers.emplace_back(
            frozen::Weights{weights.file, {weights.compute.device, at::kFloat}, "bbox_predictor.layers."} / index);
    }
}

Tensor Detr::forward(const Tensor& image) const
{
    const c10::InferenceMode inference;
    const Tensor map = m_trunk.forward(image);
    Tensor memory = m_projection(map.permute({0, 2, 3, 1}).flatten(1, 2)).to(at::kFloat);
    for (const Layer& layer : m_encoder) {
        memory = layer.feedForward(layer.self(memory, m_cellPositions, memory, m_cellPositions));
    }
    Tensor states = memory.new_zeros({image.size(0), m_queryPositions.size(1), memory.size(2)});
    for (const auto& [layer, cross] : m_decoder) {
        states = layer.self(states, m_queryPositions, states, m_queryPositions);
        states = layer.feedForward(cross(states, m_queryPositions, memory, m_cellPositions));
    }
    states = m_closingNorm(states);
    const Tensor hidden = m_boxLayers[1](m_boxLayers[0](states, Activation::Relu), Activation::Relu);
    return at::cat({m_classifier(states), m_boxLayers[2](hidden).sigmoid()}, 2);
}

std::unique_ptr<Detector> loadDetr(const DetectorSetup& setup)
{
    const TensorFile file(setup.findWeights(Detr::name), TensorFile::Reading::OnDemand);
    return std::make_unique<Detr>(
        frozen::Weights{.file = &file, .compute = setup.compute, .calibration = setup.calibration});
}

std::vector<std::vector<Region>> Detr::detectAll(std::span<const PixelSource> photos, float minScore) const
{
    const Tensor predictions = predictionsFor(photos);
    const auto [bestScore, bestClass] = predictions.slice(2, 0, classes).softmax(2).slice(2, 0, -1).max(2);
    const auto scores = toVector<float>(bestScore);
    const auto labels = toVector<int64_t>(bestClass);
    const auto boxes = toVector<float>(predictions.slice(2, classes));
    std::vector<std::vector<Region>> objects(photos.size());
    for (size_t query = 0; query < scores.size(); ++query) {
        const std::string_view label = objectClassName(labels[query]);
        if (scores[query] >= minScore && !label.empty()) {
            objects[query / bestScore.size(1)].push_back(
                {boxInsidePhoto(&boxes[4 * query]), std::string(label), scores[query]});
        }
    }
    return objects;
}

} // namespace cnm::inline vision
