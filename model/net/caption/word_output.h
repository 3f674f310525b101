#pragma once

#include "net/caption/architecture.h"
#include "net/caption/layers.h"

namespace cnm {

/// The distribution over words, in two levels: the frequent words and "a rare word", then the rare words. It is an
/// exact distribution, and training pays for the second level only where a rare word is the target.
class WordOutput {
public:
    static constexpr const char* rareBiasName = "output.rare_bias";

    WordOutput(Parameters& parameters, const Architecture& architecture, int64_t vocabularySize);

    /// [rows, vocabulary]
    [[nodiscard]] Tensor logProbabilities(const Tensor& states) const;

    /// [rows]: the negative log-probability of one word for each row.
    [[nodiscard]] Tensor surprisals(const Tensor& states, const Tensor& words) const;

private:
    int64_t m_frequentCount;
    Tensor m_frequentWords;
    Tensor m_frequentBias;
    Tensor m_rareWords;
    Tensor m_rareBias;
};

} // namespace cnm
