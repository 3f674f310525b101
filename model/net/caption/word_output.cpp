#include "net/caption/word_output.h"

#include "net/one_dnn.h"

namespace cnm {

WordOutput::WordOutput(Parameters& parameters, const Architecture& architecture, int64_t vocabularySize)
    : m_frequentCount(std::min<int64_t>(architecture.frequentWords, vocabularySize - 1)),
      m_frequentWords(parameters.get("output.frequent", {m_frequentCount + 1, architecture.hiddenWidth}, 0.02)),
      m_frequentBias(parameters.get("output.frequent_bias", {m_frequentCount + 1}, 0)),
      m_rareWords(parameters.get("output.rare", {vocabularySize - m_frequentCount, architecture.hiddenWidth}, 0.02)),
      m_rareBias(parameters.get(rareBiasName, {vocabularySize - m_frequentCount}, 0))
{
    m_frequentWords = parameters.forWords(m_frequentWords);
    m_rareWords = parameters.forWords(m_rareWords);
}

Tensor WordOutput::logProbabilities(const Tensor& states) const
{
    const Tensor first = applyLinear(states, m_frequentWords, m_frequentBias).log_softmax(1);
    const Tensor rare = applyLinear(states, m_rareWords, m_rareBias).log_softmax(1);
    return at::cat({first.slice(1, 0, -1), first.slice(1, -1) + rare}, 1);
}

Tensor WordOutput::surprisals(const Tensor& states, const Tensor& words) const
{
    const auto level = [](const Tensor& logits, const Tensor& targets) {
        return -logits.log_softmax(1).gather(1, targets.unsqueeze(1)).squeeze(1);
    };
    const Tensor rareRows = words.ge(m_frequentCount).nonzero().squeeze(1);
    const Tensor rare = level(applyLinear(states.index_select(0, rareRows), m_rareWords, m_rareBias),
                              words.index_select(0, rareRows) - m_frequentCount);
    return level(applyLinear(states, m_frequentWords, m_frequentBias), words.clamp_max(m_frequentCount))
        .index_add(0, rareRows, rare);
}

} // namespace cnm
