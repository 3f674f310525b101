#include "captioner/output/name_copier.h"

#include "text/photo_vocabulary.h"

namespace cnm::inline captioner {
namespace {

constexpr int64_t keyWidth = 96;
constexpr int64_t formsOfName = PhotoVocabulary::formsOfName;
/// The size of a new word embedding, which a name's vector should start at too.
constexpr double wordSize = 0.2;

} // namespace

NameCopier::NameCopier(Parameters& parameters, const Architecture& architecture, int64_t channels)
    : m_forms(parameters.get("names.forms", {formsOfName * architecture.nameSlots, architecture.hiddenWidth},
                             wordSize / 2)),
      m_meaning(parameters, "names.meaning", channels, architecture.hiddenWidth),
      m_confidence(parameters, "names.confidence", NameBatch::confidenceWidth, architecture.hiddenWidth),
      m_key(parameters, "names.key", architecture.hiddenWidth, keyWidth),
      m_bias(parameters, "names.bias", architecture.hiddenWidth, 1),
      m_query(parameters, "names.query", architecture.hiddenWidth, keyWidth),
      m_extraGain(parameters.get("names.extra_gain", {1}, 0))
{
}

NameState NameCopier::begin(const NameBatch& batch, const Tensor& headVectors, const Dropout& dropout) const
{
    const Tensor ofSlot = (m_meaning(dropout(batch.meanings)) + m_confidence(batch.confidences)) * (wordSize / 2);
    const Tensor vectors = ofSlot.repeat_interleave(formsOfName, 1) + m_forms +
                           (headVectors * batch.heads.ne(Vocabulary::unknown).unsqueeze(2));
    return {vectors, m_key(vectors) / std::sqrt(wordSize * keyWidth),
            m_bias(vectors).squeeze(2) + maskToBias(batch.isOpen), batch};
}

NameLogits NameCopier::logitsOf(const NameState& names, const LayerStep& step, const Tensor& photoOfRow) const
{
    const auto byRow = [&](const Tensor& byPhoto) { return byPhoto.index_select(0, photoOfRow); };
    const Tensor fit = (step.attended.weights.select(1, 0).unsqueeze(2) * byRow(names.batch.shares)).sum(1);
    Tensor logits = (byRow(names.keys) * m_query(step.output).unsqueeze(1)).sum(2) + byRow(names.biases) +
                    ((fit + 1e-3).log() * (m_extraGain + 0.5)).repeat_interleave(formsOfName, 1);
    if (step.moduleWeights.defined()) {
        // The floor leaves "orange" to ATTRIBUTE on a photo where it is a name.
        logits = logits + (step.moduleWeights.narrow(1, static_cast<int64_t>(Module::Object), 1) + 0.01).log();
    }
    return {logits, byRow(names.batch.replaced)};
}

} // namespace cnm::inline captioner
