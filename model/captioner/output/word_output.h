#pragma once

#include "spec/architecture.h"
#include "tensor/layers/layers.h"

namespace cnm::inline captioner {

/// The names on offer as further words. Both are [rows, forms], or undefined for a model that copies none.
struct NameLogits {
    Tensor logits;
    Tensor replaced; ///< The words that give way to them; the unknown word stands for none.
};

/// Rules out, in place, those of the replaced words that are among the `count` from id `first` on.
Tensor withoutReplaced(const Tensor& logits, const Tensor& replaced, int64_t first, int64_t count);

/// The paper's output layer. The distribution over words is in two levels: the frequent words, "a rare word" and the
/// names on offer, then the rare words. It is an exact distribution, and training pays for the second level only where
/// a rare word is the target.
class WordOutput {
public:
    static constexpr const char* rareBiasName = "output.rare_bias";

    WordOutput(Parameters& parameters, const Architecture& architecture, int64_t vocabularySize);

    /// [rows, vocabulary + forms]
    [[nodiscard]] Tensor logProbabilities(const Tensor& states, const NameLogits& names = {}) const;

    /// [rows]: the negative log-probability of one word for each row.
    [[nodiscard]] Tensor surprisals(const Tensor& states, const Tensor& words, const NameLogits& names = {}) const;

private:
    [[nodiscard]] Tensor firstLevel(const Tensor& states, const NameLogits& names) const;
    [[nodiscard]] Tensor rareLevel(const Tensor& states, const Tensor& replaced) const;

    int64_t m_frequentCount;
    Tensor m_frequentWords;
    Tensor m_frequentBias;
    Tensor m_rareWords;
    Tensor m_rareBias;
};

} // namespace cnm::inline captioner
