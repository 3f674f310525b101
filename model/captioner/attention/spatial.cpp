#include "captioner/attention/additive.h"

namespace cnm::inline captioner {
namespace {

class Spatial : public AttentionNetwork {
public:
    explicit Spatial(const AttentionSetup& place) : m_additive(place) {}

    [[nodiscard]] AttentionStep begin(const AttentionMemory& memory) const override
    {
        return [inputOf = m_additive.begin(memory)](const AttentionQuery& query) {
            const Attended attended = attend(inputOf(query));
            return AttentionOutput{attended.weights, attended.vectors};
        };
    }

private:
    AdditiveScoring m_additive;
};

} // namespace

SharedAttention spatialAttention(const AttentionSetup& place)
{
    return std::make_shared<Spatial>(place);
}

} // namespace cnm::inline captioner
