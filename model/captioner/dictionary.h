#pragma once

#include "spec/architecture.h"
#include "tensor/layers/layers.h"

namespace cnm::inline captioner {

/// SGAE's dictionary (Yang et al. 2019): a learned memory of language, which rewrites a vector as a blend of entries.
class Dictionary {
public:
    /// Empty if the architecture has none.
    Dictionary(Parameters& parameters, const Architecture& architecture, int64_t regionWidth);

    /// The last dimension of `queries` is hiddenWidth.
    [[nodiscard]] Tensor recall(const Tensor& queries) const;

    /// Word vectors as regions, by way of the entries. Rebuilding captions from these is what fills the dictionary.
    [[nodiscard]] Tensor asRegions(const Tensor& wordVectors) const { return m_toRegions(recall(wordVectors)); }

private:
    Tensor m_entries;
    Dense m_toRegions;
};

} // namespace cnm::inline captioner
