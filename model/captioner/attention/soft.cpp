#include "captioner/attention/additive.h"

namespace cnm::inline captioner {
namespace {

/// Xu et al. 2015. One number for each source says how much of what was seen gets through.
class Soft : public AttentionNetwork {
public:
    explicit Soft(const AttentionSetup& place)
        : m_additive(place), m_gate(place.dense("gate", place.architecture.hiddenWidth, std::ssize(place.sources)))
    {
    }

    [[nodiscard]] AttentionStep begin(const AttentionMemory& memory) const override
    {
        return [inputOf = m_additive.begin(memory), gateOf = m_gate](const AttentionQuery& query) {
            const Attended attended = attend(inputOf(query));
            const Tensor gate = gateOf(query.state).sigmoid();
            return AttentionOutput{attended.weights, attended.vectors * gate.unsqueeze(2), gate};
        };
    }

private:
    AdditiveScoring m_additive;
    Dense m_gate;
};

} // namespace

SharedAttention softAttention(const AttentionSetup& place)
{
    return std::make_shared<Soft>(place);
}

} // namespace cnm::inline captioner
