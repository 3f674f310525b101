#include "widgets/painters/trace_frame.h"

#include "text/english.h"
#include "text/object_classes.h"

#include <cmath>
#include <numeric>

namespace cnm::inline widgets_painters {
namespace {

constexpr size_t maxLinks = 3;
constexpr float weakestLink = 0.03F;
constexpr float weakestInfluence = 0.1F;

/// Links count as near uniform when none is this many times an even share.
constexpr float standsOut = 1.3F;

} // namespace

std::vector<int> largestFirst(const std::vector<float>& byRegion)
{
    std::vector<int> order(byRegion.size());
    std::iota(order.begin(), order.end(), 0);
    std::ranges::stable_sort(order, std::greater(), [&](int region) { return std::abs(byRegion[region]); });
    return order;
}

int WordAttention::strongestRegion() const
{
    return weights.empty() ? noRegion : static_cast<int>(std::ranges::max_element(weights) - weights.begin());
}

int typicalWordOf(const TraceFrame& frame, Module module)
{
    constexpr float clearLead = 0.75F;
    const auto isVerb = [&](int word) { return word < frame.wordCount() && frame.wordAt(word).tag.starts_with("VB"); };
    // An early word is usually about the photo's subject. Of "is riding", the second is the main verb.
    const auto rank = [&](int word) {
        const ModuleWeights& weights = frame.layerAt(word).modules;
        const float weight = std::min(weights.contains(module) ? weights.at(module) : 0, clearLead);
        return std::pair(weight, module == Module::Relation && isVerb(word) && !isVerb(word + 1));
    };
    int best = 0;
    for (int word = 1; word < frame.wordCount(); ++word) {
        best = rank(word) > rank(best) ? word : best;
    }
    return best;
}

std::optional<GateOrSentinel> gateOrSentinelAt(const TraceFrame& frame, int word)
{
    const AttentionTrace& detail = frame.layerAt(word).leadingAttention();
    if (detail.sentinel) {
        return GateOrSentinel{true, *detail.sentinel};
    }
    return detail.gate ? std::optional(GateOrSentinel{false, *detail.gate}) : std::nullopt;
}

WordAttention attentionAt(const TraceFrame& frame, int word)
{
    const LayerTrace& layer = frame.layerAt(word);
    if (!layer.looksAtPhoto()) {
        return {layer.speakingModule()};
    }
    const Module source = layer.leadingModule();
    const auto& heads = layer.attentionOf(source).heads;
    const bool showsHead = frame.attentionHead >= 0 && frame.attentionHead < std::ssize(heads);
    const RegionWeights& weights = showsHead ? heads[frame.attentionHead] : layer.attentionOf(source).weights;
    return source == Module::Grid ? WordAttention{.cells = weights} : WordAttention{source, weights};
}

WordAttention highlightAt(const TraceFrame& frame, int word)
{
    WordAttention attended = attentionAt(frame, word);
    const Word& spoken = frame.wordAt(word);
    if (!frame.showsInfluence || spoken.ablation.regions.empty()) {
        return attended;
    }
    WordAttention influence{.module = attended.module, .isInfluence = true};
    for (const float drop : spoken.ablation.regions) {
        influence.weights.push_back(std::clamp(drop / std::max(spoken.probability, 1e-9F), 0.0F, 1.0F));
    }
    if (std::ranges::max(influence.weights) < weakestInfluence) {
        influence.weights.clear();
    }
    return influence;
}

float linkWeight(const TraceFrame& frame, int from, int to)
{
    const auto& heads = frame.trace->relations;
    if (frame.head != allHeads) {
        return heads[frame.head][from][to];
    }
    float sum = 0;
    for (const RelationMatrix& head : heads) {
        sum += head[from][to];
    }
    return sum / static_cast<float>(heads.size());
}

int relatedRegion(const TraceFrame& frame)
{
    return WordAttention{Module::Relation, frame.layerAt(frame.word).attentionOf(Module::Relation).weights}
        .strongestRegion();
}

RelationLinks linksAt(const TraceFrame& frame, int word)
{
    if (frame.pickedLink && !frame.trace->relations.empty()) {
        const auto [from, to] = *frame.pickedLink;
        return {from, {{to, linkWeight(frame, from, to)}}};
    }
    const WordAttention attended = highlightAt(frame, word);
    return attended.module == Module::Relation && !attended.isInfluence ? linksFrom(frame, attended.strongestRegion())
                                                                        : RelationLinks();
}

RelationLinks linksFrom(const TraceFrame& frame, int region)
{
    if (frame.trace->relations.empty() || region == noRegion) {
        return {};
    }
    RelationLinks links{region};
    float strongest = 0;
    for (int to = 0; to < std::ssize(frame.trace->regions); ++to) {
        const float weight = linkWeight(frame, region, to);
        strongest = std::max(strongest, weight);
        if (to != region && weight >= weakestLink) {
            links.targets.emplace_back(to, weight);
        }
    }
    std::ranges::stable_sort(links.targets, std::greater(), [](const auto& target) { return target.second; });
    links.targets.resize(std::min(links.targets.size(), maxLinks));
    const auto visible = static_cast<float>(frame.trace->regions.size() - frame.trace->edits.hiddenRegions.size());
    links.nearUniform = visible > 1 && strongest < standsOut / visible;
    return links;
}

const OfferedName* nameCopiedAs(const Trace& trace, const Word& word)
{
    const auto found = std::ranges::find_if(trace.names, [&](const OfferedName& name) {
        return word.copied && (word.text == name.text || word.text == pluralOf(name.text));
    });
    return found == trace.names.end() ? nullptr : &*found;
}

const OfferedName* tellingNameOf(const Trace& trace, const Word& word)
{
    const OfferedName* name = nameCopiedAs(trace, word);
    return name != nullptr && (name->isOwn || objectClassId(name->text) == 0) ? name : nullptr;
}

bool hasFace(const Region& region)
{
    const int64_t id = objectClassId(region.label);
    return region.label == "person" || (id >= objectClassId("bird") && id <= objectClassId("giraffe"));
}

QString regionName(const Trace& trace, int region)
{
    return qText(trace.regionName(region));
}

bool canDescribe(const Trace& trace, int region)
{
    // The recipe that teaches names teaches this too.
    return region > 0 && !trace.names.empty();
}

} // namespace cnm::inline widgets_painters
