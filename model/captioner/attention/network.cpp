#include "captioner/attention/network.h"

#include "spec/attention_types.h"

namespace cnm::inline captioner {

SharedAttention makeAttention(const std::string& type, const AttentionSetup& place)
{
    constexpr std::array factories{softAttention, spatialAttention, adaptiveAttention, attentionOnAttention};
    static_assert(factories.size() == attentionTypes.size());
    const auto index = std::ranges::find(attentionTypes, type, &AttentionType::name) - attentionTypes.begin();
    return factories.at(static_cast<size_t>(index))(place);
}

Tensor padded(const std::vector<Tensor>& packed, const RegionPacking& packing)
{
    std::vector<Tensor> sources(packed.size());
    std::ranges::transform(packed, sources.begin(), [&](const Tensor& one) { return packing.unpack(one); });
    return at::stack(sources, 1);
}

} // namespace cnm::inline captioner
