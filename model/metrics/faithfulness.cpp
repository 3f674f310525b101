#include "metrics/faithfulness.h"

#include <algorithm>
#include <numeric>

namespace cnm {
namespace {

std::vector<float> keeping(const auto& values, const auto& isKept)
{
    std::vector<float> kept;
    for (size_t index = 0; index < values.size(); ++index) {
        if (isKept(index)) {
            kept.push_back(values[index]);
        }
    }
    return kept;
}

} // namespace

void Agreement::add(const std::vector<float>& weights, const std::vector<float>& falls)
{
    if (weights.size() < 2 || weights.size() != falls.size()) {
        return;
    }
    const auto count = static_cast<double>(falls.size());
    const auto heaviest = std::ranges::max_element(weights) - weights.begin();
    ++m_words;
    m_hits += std::ranges::max_element(falls) - falls.begin() == heaviest ? 1 : 0;
    m_randomHits += 1 / count;
    m_falls += falls[heaviest];
    m_randomFalls += std::reduce(falls.begin(), falls.end(), 0.0) / count;
}

Json Agreement::toJson() const
{
    const auto known = [this](double mean) { return m_words > 0 ? Json(mean) : Json(); };
    return {{"words", m_words},
            {"hit_rate", known(hitRate())},
            {"random_hit_rate", known(randomHitRate())},
            {"fall", known(fall())},
            {"random_fall", known(randomFall())}};
}

void Faithfulness::addWord(const Trace& trace, size_t word, size_t layer)
{
    const Falls& falls = trace.words.at(word).falls;
    const LayerTrace& weights = trace.words[word].layers.at(layer);
    if (weights.strongestModule() != Module::Function) {
        const RegionWeights& attention = weights.weightsOf(weights.leadingSource());
        const auto isVisible = [&](size_t region) {
            return !trace.edits.hiddenRegions.contains(static_cast<int>(region));
        };
        const auto isBox = [&](size_t region) { return region > 0 && isVisible(region); };
        regions.add(keeping(attention, isVisible), keeping(falls.regions, isVisible));
        if (weights.leadingSource() != indexOf(Module::Relation)) {
            things.add(keeping(attention, isVisible), keeping(falls.regions, isVisible));
        }
        boxes.add(keeping(attention, isBox), keeping(falls.regions, isBox));
    }
    if (weights.modules) {
        const auto speaks = [&](size_t module) { return !trace.edits.muted.contains(allModules.at(module)); };
        modules.add(keeping(*weights.modules, speaks), keeping(falls.modules, speaks));
    }
}

void Faithfulness::add(const Trace& trace)
{
    for (size_t word = 0; word < trace.words.size(); ++word) {
        addWord(trace, word, trace.layerCount() - 1);
    }
}

} // namespace cnm
