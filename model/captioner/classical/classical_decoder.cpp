// The classical decoders that Bartosiewicz and Iwanowski compare: one LSTM that attends over a backbone's feature grid.
#include "captioner/decoder.h"
#include "spec/attention_types.h"

namespace cnm::inline captioner {
namespace {

struct ClassicalLayers {
    explicit ClassicalLayers(const DecoderSetup& setup) : wiring(findAttentionType(setup.attention)->wiring)
    {
        Parameters& parameters = setup.parameters;
        const int64_t width = setup.architecture.hiddenWidth;
        adaptation = Dense(parameters, "grid.adaptation", setup.regionWidth, width);
        gates = Dense(parameters, "grid.lstm", 3 * width, 4 * width);
        if (wiring == LstmWiring::AttendFirst) {
            whole = Dense(parameters, "grid.first_state", setup.regionWidth, 2 * width);
            output = Dense(parameters, "grid.output", 2 * width, width);
        } else if (wiring == LstmWiring::AttendAfter) {
            whole = Dense(parameters, "grid.summary", setup.regionWidth, width);
            query = Dense(parameters, "grid.query", width, width);
            output = Dense(parameters, "grid.output", width, width);
        }
        attention = makeAttention(setup.attention,
                                  {&parameters, "grid.attention", {"cells"}, width, 3 * width, setup.architecture});
    }

    LstmWiring wiring;
    Dense adaptation, whole, gates, query, output;
    SharedAttention attention;
};

class ClassicalRun : public DecoderRun {
public:
    ClassicalRun(const ClassicalLayers& layers, const DecoderInput& input)
        : m_wiring(layers.wiring), m_gates(layers.gates.forSequence()), m_query(layers.query.forSequence()),
          m_output(layers.output.forSequence())
    {
        const Tensor& readable = input.memory.readable;
        const Tensor& photoOfRow = input.context.photoOfRow;
        const std::vector<Tensor> cells{input.dropout(layers.adaptation(input.memory.packed.front()).relu())};
        const AttentionMemory memory = layers.attention->refine(
            {cells, padded(cells, *input.memory.packing), readable, input.memory.packing}, input.dropout);
        m_attentionStep = layers.attention->begin(memory);
        m_summary = m_attended = m_lstm.hidden = m_lstm.cell =
            input.memory.vectors.new_zeros({photoOfRow.size(0), memory.vectors.size(3)});
        if (m_wiring == LstmWiring::FeedBack) {
            const Tensor shares = readable / readable.sum(2, true).clamp_min(1);
            m_summary = shares.matmul(memory.vectors.squeeze(1)).squeeze(1).index_select(0, photoOfRow);
            return;
        }
        const Tensor whole = layers.whole(input.memory.vectors.squeeze(1).select(1, 0)).index_select(0, photoOfRow);
        if (m_wiring == LstmWiring::AttendFirst) {
            const auto halves = whole.tanh().chunk(2, 1);
            m_lstm = {halves[0], halves[1]};
        } else {
            m_summary = input.dropout(whole.relu());
        }
    }

    std::vector<LayerStep> step(const Tensor& word, const StepContext& context, const Dropout& dropout) override
    {
        const auto advance = [&](const Tensor& text, const Tensor& picture) {
            const Tensor input = at::cat({text, picture, m_lstm.hidden}, 1);
            m_lstm = advanceLstm(m_gates(input), m_lstm);
            return input;
        };
        LayerStep step;
        const auto attendFrom = [&](const Tensor& state, const Tensor& lstmInput) {
            step.attended = m_attentionStep({state, lstmInput, m_lstm.cell, context.photoOfRow});
            m_attended = step.attended.vectors.squeeze(1);
        };
        if (m_wiring == LstmWiring::AttendFirst) {
            attendFrom(m_lstm.hidden, {});
            advance(word, m_attended);
            step.output = (word + m_output(at::cat({m_lstm.hidden, m_attended}, 1))).tanh();
        } else if (m_wiring == LstmWiring::AttendAfter) {
            const Tensor input = advance(word, m_summary);
            const Tensor query = m_query(m_lstm.hidden).tanh();
            attendFrom(query, input);
            step.output = m_output(m_attended + query).tanh();
        } else {
            const Tensor input = advance(word.relu(), m_summary + dropout(m_attended));
            attendFrom(m_lstm.hidden, input);
            step.output = m_attended;
        }
        return {step};
    }

    void transformRows(const RowTransform& transform) override
    {
        for (Tensor* tensor : {&m_summary, &m_attended, &m_lstm.hidden, &m_lstm.cell}) {
            *tensor = transform(*tensor);
        }
    }

private:
    LstmWiring m_wiring;
    SequenceLinear m_gates, m_query, m_output;
    AttentionStep m_attentionStep;
    Tensor m_summary;  ///< The whole picture as the LSTM reads it at every word.
    Tensor m_attended; ///< For the previous word.
    LstmState m_lstm;
};

} // namespace

Decoder classicalDecoder(const DecoderSetup& setup)
{
    return [layers = ClassicalLayers(setup)](const DecoderInput& input) {
        return std::make_unique<ClassicalRun>(layers, input);
    };
}

} // namespace cnm::inline captioner
