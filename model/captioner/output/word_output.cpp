#include "captioner/output/word_output.h"

#include "text/vocabulary.h"

namespace cnm::inline captioner {

Tensor withoutReplaced(const Tensor& logits, const Tensor& replaced, int64_t first, int64_t count)
{
    const Tensor places = replaced - first;
    const Tensor inside = places.clamp(0, count - 1);
    return logits.scatter_add_(1, inside, inside.eq(places).logical_and(replaced.ne(Vocabulary::unknown)) * -1e9);
}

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

Tensor WordOutput::firstLevel(const Tensor& states, const NameLogits& names) const
{
    const Tensor logits = linearOnce(states, m_frequentWords, m_frequentBias);
    if (!names.logits.defined()) {
        return logits.log_softmax(1);
    }
    return at::cat({withoutReplaced(logits, names.replaced, 0, m_frequentCount), names.logits}, 1).log_softmax(1);
}

Tensor WordOutput::rareLevel(const Tensor& states, const Tensor& replaced) const
{
    const Tensor logits = linearOnce(states, m_rareWords, m_rareBias);
    return (replaced.defined() ? withoutReplaced(logits, replaced, m_frequentCount, logits.size(1)) : logits)
        .log_softmax(1);
}

Tensor WordOutput::logProbabilities(const Tensor& states, const NameLogits& names) const
{
    const Tensor first = firstLevel(states, names);
    return at::cat({first.slice(1, 0, m_frequentCount),
                    rareLevel(states, names.replaced) + first.narrow(1, m_frequentCount, 1),
                    first.slice(1, m_frequentCount + 1)},
                   1);
}

Tensor WordOutput::surprisals(const Tensor& states, const Tensor& words, const NameLogits& names) const
{
    const auto of = [](const Tensor& level, const Tensor& targets) {
        return -level.gather(1, targets.unsqueeze(1)).squeeze(1);
    };
    const int64_t vocabularySize = m_frequentCount + m_rareBias.size(0);
    const Tensor rareRows = words.ge(m_frequentCount).logical_and(words.lt(vocabularySize)).nonzero().squeeze(1);
    const Tensor replaced = names.replaced.defined() ? names.replaced.index_select(0, rareRows) : Tensor();
    const Tensor rare =
        of(rareLevel(states.index_select(0, rareRows), replaced), words.index_select(0, rareRows) - m_frequentCount);
    const Tensor places = words.clamp_max(m_frequentCount) + (words - (vocabularySize - 1)).clamp_min(0);
    return of(firstLevel(states, names), places).index_add(0, rareRows, rare);
}

} // namespace cnm::inline captioner
