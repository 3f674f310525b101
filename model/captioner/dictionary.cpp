#include "captioner/dictionary.h"

namespace cnm::inline captioner {

Dictionary::Dictionary(Parameters& parameters, const Architecture& architecture, int64_t regionWidth)
{
    if (architecture.dictionary) {
        // Entries much smaller than this give every query the same blend, and stay so for a long time.
        m_entries = parameters.get("dictionary.entries", {architecture.dictionarySize, architecture.hiddenWidth},
                                   4 / std::sqrt(architecture.hiddenWidth));
        m_toRegions = Dense(parameters, "dictionary.to_regions", architecture.hiddenWidth, regionWidth);
    }
}

Tensor Dictionary::recall(const Tensor& queries) const
{
    return at::linear(queries, m_entries).softmax(-1).matmul(m_entries);
}

} // namespace cnm::inline captioner
