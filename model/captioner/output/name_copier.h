#pragma once

#include "captioner/decoder.h"
#include "captioner/output/word_output.h"
#include "vision/regions/region_batch.h"

namespace cnm::inline captioner {

/// The names on offer for some photos, ready to be read and written like words.
struct NameState {
    Tensor inputs; ///< [photos, forms, hiddenWidth]: what the decoder reads after it has copied one.
    Tensor keys;   ///< [photos, forms, keyWidth]
    Tensor biases; ///< [photos, forms]
    NameBatch batch;
};

/// Lets OBJECT copy a name that no training caption had. A name is known by its rank, by how well it matches, and by
/// its text vector. It is likelier the more weight OBJECT has, and the better it fits the regions that OBJECT looks at.
class NameCopier {
public:
    NameCopier(Parameters& parameters, const Architecture& architecture, int64_t channels);

    /// `headVectors` is [photos, forms, hiddenWidth]: the embedding of each name's last word.
    [[nodiscard]] NameState begin(const NameBatch& batch, const Tensor& headVectors, const Dropout& dropout) const;

    [[nodiscard]] NameLogits logitsOf(const NameState& names, const LayerStep& step, const Tensor& photoOfRow) const;

private:
    Tensor m_forms;
    Dense m_meaning;
    Dense m_confidence;
    Dense m_key;
    Dense m_bias;
    Dense m_query;
    Tensor m_extraGain;
};

} // namespace cnm::inline captioner
