#include "net/caption/attention/additive.h"

namespace cnm {
namespace {

/// Xu et al. 2015. One number for each source says how much of what was seen gets through.
class Soft : public AttentionNetwork {
public:
    explicit Soft(const AttentionPlace& place)
        : m_additive(place), m_gate(place.dense("gate", place.architecture.hiddenWidth, std::ssize(place.sources)))
    {
    }

    [[nodiscard]] Look begin(const Scene& scene) const override
    {
        return [inputOf = m_additive.begin(scene), gateOf = m_gate](const Query& query) {
            const Attended attended = attend(inputOf(query));
            const Tensor gate = gateOf(query.state).sigmoid();
            return Glance{attended.weights, attended.vectors * gate.unsqueeze(2), gate};
        };
    }

private:
    Additive m_additive;
    Dense m_gate;
};

} // namespace

SharedAttention softAttention(const AttentionPlace& place)
{
    return std::make_shared<Soft>(place);
}

} // namespace cnm
