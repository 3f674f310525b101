#include "metrics/explanations/faithfulness.h"

#include "base/json/json.h"

#include <algorithm>
#include <numeric>

namespace cnm::inline metrics {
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

void WeightAgreement::add(const std::vector<float>& weights, const std::vector<float>& ablation)
{
    if (weights.size() < 2 || weights.size() != ablation.size()) {
        return;
    }
    const auto count = static_cast<double>(ablation.size());
    const auto heaviest = std::ranges::max_element(weights) - weights.begin();
    ++m_words;
    m_hits += std::ranges::max_element(ablation) - ablation.begin() == heaviest ? 1 : 0;
    m_randomHits += 1 / count;
    m_drops += ablation[heaviest];
    m_randomDrops += std::reduce(ablation.begin(), ablation.end(), 0.0) / count;
}

Json WeightAgreement::toJson() const
{
    const auto known = [this](double mean) { return m_words > 0 ? Json(mean) : Json(); };
    return {{"words", m_words},
            {"hit_rate", known(hitRate())},
            {"random_hit_rate", known(randomHitRate())},
            {"fall", known(drop())},
            {"random_fall", known(randomDrop())}};
}

void Faithfulness::addWord(const Trace& trace, size_t word, size_t layer)
{
    const Ablation& ablation = trace.words.at(word).ablation;
    const LayerTrace& weights = trace.words[word].layers.at(layer);
    if (weights.looksAtPhoto()) {
        const RegionWeights& attention = weights.leadingAttention().weights;
        const auto isVisible = [&](size_t region) {
            return !trace.edits.hiddenRegions.contains(static_cast<int>(region));
        };
        const auto isBox = [&](size_t region) { return region > 0 && isVisible(region); };
        regions.add(keeping(attention, isVisible), keeping(ablation.regions, isVisible));
        if (weights.leadingModule() < Module::Relation) {
            things.add(keeping(attention, isVisible), keeping(ablation.regions, isVisible));
        }
        boxes.add(keeping(attention, isBox), keeping(ablation.regions, isBox));
    }
    const auto unmuted = [&](const ModuleWeights& values) {
        std::vector<float> kept;
        for (const auto& [module, value] : values) {
            if (!trace.edits.muted.contains(module)) {
                kept.push_back(value);
            }
        }
        return kept;
    };
    modules.add(unmuted(weights.modules), unmuted(ablation.modules));
}

void Faithfulness::add(const Trace& trace)
{
    for (size_t word = 0; word < trace.words.size(); ++word) {
        addWord(trace, word, trace.layerCount() - 1);
    }
}

} // namespace cnm::inline metrics
