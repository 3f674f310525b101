#include "captioner/attention/additive.h"

namespace cnm::inline captioner {
namespace {

/// Lu et al. 2017. The sentinel, a gated view of the LSTM's memory, competes with the regions as one more of them.
class Adaptive : public AttentionNetwork {
public:
    explicit Adaptive(const AttentionSetup& place)
        : m_additive(place), m_gate(place.dense("sentinel.gate", place.lstmInputs, place.architecture.hiddenWidth)),
          m_vector(
              place.dense("sentinel.vector", place.architecture.hiddenWidth, std::ssize(place.sources) * place.width)),
          m_key(place.dense("sentinel.key", place.width, place.architecture.attentionWidth))
    {
    }

    [[nodiscard]] AttentionStep begin(const AttentionMemory& memory) const override
    {
        return [inputOf = m_additive.begin(memory), gateOf = m_gate.forSequence(), vectorOf = m_vector.forSequence(),
                keyOf = m_key](const AttentionQuery& query) {
            const AttentionInput input = inputOf(query);
            const Attended attended = attend(input);
            const Tensor recalled = gateOf(query.lstmInput).sigmoid() * query.lstmCell.tanh();
            const Tensor sentinel = vectorOf(recalled).relu().view(attended.vectors.sizes());
            const Tensor score = ((keyOf(sentinel) + input.queries).tanh() * input.scorer).sum(2, true);
            // The sentinel's entry in a softmax over it and the regions.
            const Tensor share = (score - attended.scores.logsumexp(2, true)).sigmoid();
            return AttentionOutput{.weights = attended.weights * (1 - share),
                                   .vectors = attended.vectors.lerp(sentinel, share),
                                   .sentinel = share.squeeze(2)};
        };
    }

private:
    AdditiveScoring m_additive;
    Dense m_gate;
    Dense m_vector;
    Dense m_key;
};

} // namespace

SharedAttention adaptiveAttention(const AttentionSetup& place)
{
    return std::make_shared<Adaptive>(place);
}

} // namespace cnm::inline captioner
