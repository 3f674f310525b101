#include "engine/pipeline/own_lexicon.h"

#include "vision/naming/text_vectors.h"

namespace cnm::inline engine_pipeline {

std::shared_ptr<const Lexicon> OwnLexicon::with(const Words& names, const std::string& backbone,
                                                const WeightsFinder& findWeights, const Compute& compute,
                                                const Monitor& monitor)
{
    if (std::exchange(m_backbone, backbone) != backbone) {
        m_vectors.clear();
        m_names.clear();
    }
    if (names == m_names) {
        return m_lexicon;
    }
    const auto shipped = Lexicon::shipped(backbone);
    Words unread;
    for (const std::string& name : names) {
        if (const auto place = shipped->find(LexiconEntry::parse(name).text)) {
            m_vectors[name] = shipped->vectors()[*place];
        } else if (!m_vectors.contains(name)) {
            unread.push_back(name);
        }
    }
    if (!unread.empty()) {
        monitor.progress({"Loading the network that reads new names"});
        for (size_t name = 0;
             const Tensor& vector :
             textVectorsOf(unread, *textMatchingOf(backbone), findWeights, compute, monitor).unbind(0)) {
            m_vectors[unread[name++]] = vector;
        }
    }
    std::vector<Tensor> rows;
    std::ranges::transform(names, std::back_inserter(rows),
                           [this](const std::string& name) { return m_vectors.at(name); });
    m_lexicon = std::make_shared<const Lexicon>(shipped->withOwn(names, at::stack(rows)));
    m_names = names;
    return m_lexicon;
}

} // namespace cnm::inline engine_pipeline
