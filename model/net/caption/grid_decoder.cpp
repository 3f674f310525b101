#include "net/caption/grid_decoder.h"

namespace cnm {

GridDecoder::GridDecoder(Parameters& parameters, const Architecture& architecture, const std::string& attention,
                         int64_t featureWidth)
    : m_wiring(findAttentionType(attention)->wiring),
      m_adaptation(parameters, "grid.adaptation", featureWidth, architecture.hiddenWidth)
{
    const int64_t width = architecture.hiddenWidth;
    m_gates = Dense(parameters, "grid.lstm", 3 * width, 4 * width);
    if (m_wiring == Wiring::AttendFirst) {
        m_whole = Dense(parameters, "grid.first_state", featureWidth, 2 * width);
        m_output = Dense(parameters, "grid.output", 2 * width, width);
    } else if (m_wiring == Wiring::AttendAfter) {
        m_whole = Dense(parameters, "grid.summary", featureWidth, width);
        m_query = Dense(parameters, "grid.query", width, width);
        m_output = Dense(parameters, "grid.output", width, width);
    }
    m_attention = makeAttention(attention, {&parameters, "grid.attention", {"cells"}, width, 3 * width, architecture});
}

GridState GridDecoder::begin(const Tensor& features, const RegionPacking& packing, const SharedState& shared,
                             const Dropout& dropout) const
{
    const std::vector<Tensor> cells{dropout(m_adaptation(features).relu())};
    const Scene scene = m_attention->refine({cells, padded(cells, packing), shared.readable, &packing}, dropout);
    const Tensor zeros = features.new_zeros({shared.photoOfRow.size(0), scene.vectors.size(3)});
    GridState state{m_attention->begin(scene),
                    m_gates.forSequence(),
                    m_query.forSequence(),
                    m_output.forSequence(),
                    zeros,
                    zeros,
                    {zeros, zeros}};
    if (m_wiring == Wiring::FeedBack) {
        const Tensor shares = shared.readable / shared.readable.sum(2, true).clamp_min(1);
        state.summary = shares.matmul(scene.vectors.squeeze(1)).squeeze(1).index_select(0, shared.photoOfRow);
        return state;
    }
    const Tensor whole = m_whole(packing.unpack(features).select(1, 0)).index_select(0, shared.photoOfRow);
    if (m_wiring == Wiring::AttendFirst) {
        const auto halves = whole.tanh().chunk(2, 1);
        state.lstm = {halves[0], halves[1]};
    } else {
        state.summary = dropout(whole.relu());
    }
    return state;
}

LayerStep GridDecoder::step(const Tensor& word, const SharedState& shared, GridState& state,
                            const Dropout& dropout) const
{
    const auto advance = [&](const Tensor& text, const Tensor& picture) {
        const Tensor input = at::cat({text, picture, state.lstm.hidden}, 1);
        state.lstm = advanceLstm(state.gates(input), state.lstm);
        return input;
    };
    LayerStep step;
    const auto look = [&](const Tensor& from, const Tensor& lstmInput) {
        step.glance = state.look({from, lstmInput, state.lstm.cell, shared.photoOfRow});
        state.seen = step.glance.vectors.squeeze(1);
    };
    if (m_wiring == Wiring::AttendFirst) {
        look(state.lstm.hidden, {});
        advance(word, state.seen);
        step.output = (word + state.output(at::cat({state.lstm.hidden, state.seen}, 1))).tanh();
    } else if (m_wiring == Wiring::AttendAfter) {
        const Tensor input = advance(word, state.summary);
        const Tensor query = state.query(state.lstm.hidden).tanh();
        look(query, input);
        step.output = state.output(state.seen + query).tanh();
    } else {
        const Tensor input = advance(word.relu(), state.summary + dropout(state.seen));
        look(state.lstm.hidden, input);
        step.output = state.seen;
    }
    return step;
}

} // namespace cnm
