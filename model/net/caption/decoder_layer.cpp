#include "net/caption/decoder_layer.h"

#include "trace/module.h"

namespace cnm {

DecoderLayer::DecoderLayer(Parameters& parameters, const std::string& name, const Architecture& architecture)
    : m_architecture(architecture),
      m_pooledGates(parameters, name + ".lstm1.pooled", 3L * architecture.moduleWidth, 4L * architecture.hiddenWidth),
      m_firstGates(parameters, name + ".lstm1", 3L * architecture.hiddenWidth, 4L * architecture.hiddenWidth),
      m_queries(parameters, name + ".attention.queries", architecture.hiddenWidth, 3L * architecture.attentionWidth),
      m_attentionScorer(parameters.get(name + ".attention.scorer", {3, architecture.attentionWidth},
                                       1 / std::sqrt(architecture.attentionWidth))),
      m_function(parameters, name + ".function", architecture.hiddenWidth, architecture.moduleWidth),
      m_controllerGates(parameters, name + ".controller.lstm",
                        (3L * architecture.moduleWidth) +
                            ((architecture.controllerReadsWord ? 2L : 1L) * architecture.hiddenWidth) +
                            architecture.controllerWidth,
                        4L * architecture.controllerWidth),
      m_moduleLogits(parameters, name + ".controller.logits", architecture.controllerWidth, moduleCount),
      m_secondGates(parameters, name + ".lstm2", (4L * architecture.moduleWidth) + (2L * architecture.hiddenWidth),
                    4L * architecture.hiddenWidth)
{
    for (size_t index = 0; index < visualModuleCount; ++index) {
        m_keys.emplace_back(parameters, name + ".attention.keys." + std::string(moduleName(allModules.at(index))),
                            architecture.moduleWidth, architecture.attentionWidth);
    }
}

LayerState DecoderLayer::begin(const Tensor& vectors, const Tensor& photoOfRow, const Tensor& pooled) const
{
    auto keys = vectors.unbind(1);
    for (size_t index = 0; index < keys.size(); ++index) {
        keys[index] = m_keys[index](keys[index].contiguous());
    }
    const auto atRest = [&](int64_t width) {
        const Tensor zeros = pooled.new_zeros({pooled.size(0), width});
        return LstmState{zeros, zeros};
    };
    return {at::stack(keys, 1).index_select(0, photoOfRow), m_pooledGates(pooled), atRest(m_architecture.hiddenWidth),
            atRest(m_architecture.controllerWidth), atRest(m_architecture.hiddenWidth)};
}

LayerStep DecoderLayer::step(const Tensor& input, const Tensor& imposed, const SharedState& shared, LayerState& state,
                             const Dropout& dropout) const
{
    const Tensor context = state.second.hidden;
    state.first =
        advanceLstm(m_firstGates(at::cat({input, context, state.first.hidden}, 1)) + state.pooledGates, state.first);

    // Eq. 7: additive attention, for the three visual modules at once.
    const Tensor queries = m_queries(state.first.hidden).view({input.size(0), 3, 1, -1});
    const Tensor scores = (state.keys + queries).tanh_().matmul(m_attentionScorer.unsqueeze(2)).squeeze(3);
    const Tensor attention = (scores + shared.regionBias).softmax(2);
    const Tensor attended =
        attention.unsqueeze(2).matmul(shared.vectors).squeeze(2) * shared.unmuted.slice(1, 0, 3).unsqueeze(2);

    // Eq. 8: the controller weighs the four modules.
    std::vector<Tensor> clues{attended.flatten(1), context, state.controller.hidden};
    if (m_architecture.controllerReadsWord) {
        clues.push_back(state.first.hidden);
    }
    state.controller = advanceLstm(m_controllerGates(at::cat(clues, 1)), state.controller);
    const Tensor logits = m_moduleLogits(state.controller.hidden) + maskToBias(shared.unmuted);
    const Tensor weights = imposed.addcmul(logits.softmax(1), 1 - imposed.sum(1, true));
    const Tensor fused = at::cat({attended, leakyRelu(m_function(context)).unsqueeze(1)}, 1) * weights.unsqueeze(2);

    state.second =
        advanceLstm(m_secondGates(at::cat({dropout(fused.flatten(1)), state.first.hidden, context}, 1)), state.second);
    return {attention, logits, weights, input + state.second.hidden};
}

} // namespace cnm
