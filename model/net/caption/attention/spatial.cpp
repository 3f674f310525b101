#include "net/caption/attention/additive.h"

namespace cnm {
namespace {

class Spatial : public AttentionNetwork {
public:
    explicit Spatial(const AttentionPlace& place) : m_additive(place) {}

    [[nodiscard]] Look begin(const Scene& scene) const override
    {
        return [inputOf = m_additive.begin(scene)](const Query& query) {
            const Attended attended = attend(inputOf(query));
            return Glance{attended.weights, attended.vectors};
        };
    }

private:
    Additive m_additive;
};

} // namespace

SharedAttention spatialAttention(const AttentionPlace& place)
{
    return std::make_shared<Spatial>(place);
}

} // namespace cnm
