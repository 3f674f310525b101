#include "captioner/attention/additive.h"

namespace cnm::inline captioner {

AdditiveScoring::AdditiveScoring(const AttentionSetup& place)
{
    const int64_t sources = std::ssize(place.sources);
    const int64_t width = place.architecture.attentionWidth;
    m_queries = place.dense("queries", place.architecture.hiddenWidth, sources * width);
    m_scorer = place.parameters->get(place.name + ".scorer", {sources, width}, 1 / std::sqrt(width));
    for (const std::string& source : place.sources) {
        m_keys.push_back(place.dense("keys." + source, place.width, width));
    }
}

std::function<AttentionInput(const AttentionQuery&)> AdditiveScoring::begin(const AttentionMemory& memory) const
{
    std::vector<Tensor> keys(m_keys.size());
    std::ranges::transform(m_keys, memory.packed, keys.begin(),
                           [](const Dense& key, const Tensor& of) { return key(of); });
    const AttentionInput fixed{.keys = padded(keys, *memory.packing),
                               .vectors = memory.vectors,
                               .scorer = m_scorer,
                               .readable = memory.readable};
    return [fixed, queries = m_queries.forSequence()](const AttentionQuery& query) {
        AttentionInput input = fixed;
        input.queries = queries(query.state).view({-1, fixed.scorer.size(0), fixed.scorer.size(1)});
        input.photoOfRow = query.photoOfRow;
        input.pointed = query.pointed;
        return input;
    };
}

} // namespace cnm::inline captioner
