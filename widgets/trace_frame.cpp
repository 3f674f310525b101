#include "widgets/trace_frame.h"

#include "text/english.h"

#include <cmath>

namespace cnm {
namespace {

constexpr size_t maxLinks = 3;
constexpr float weakestLink = 0.03F;
constexpr float weakestInfluence = 0.1F;

/// Links count as near uniform when none is this many times an even share.
constexpr float standsOut = 1.3F;

} // namespace

std::optional<ModuleWeights> TraceFrame::easedModules() const
{
    std::optional<ModuleWeights> weights = layerAt(word).modules;
    if (const auto before = previousWord >= 0 ? layerAt(previousWord).modules : weights; weights && before) {
        std::ranges::transform(*before, *weights, weights->begin(),
                               [this](float from, float to) { return std::lerp(from, to, static_cast<float>(blend)); });
    }
    return weights;
}

int Gaze::strongestRegion() const
{
    return weights.empty() ? noRegion : static_cast<int>(std::ranges::max_element(weights) - weights.begin());
}

std::optional<DetailShare> detailShareAt(const TraceFrame& frame, int word)
{
    const AttentionDetail& detail = frame.layerAt(word).details.at(frame.layerAt(word).leadingSource());
    if (detail.sentinel) {
        return DetailShare{true, *detail.sentinel};
    }
    return detail.gate ? std::optional(DetailShare{false, *detail.gate}) : std::nullopt;
}

Gaze gazeAt(const TraceFrame& frame, int word)
{
    const LayerTrace& layer = frame.layerAt(word);
    if (layer.strongestModule() == Module::Function) {
        return {};
    }
    const size_t source = layer.leadingSource();
    const auto& heads = layer.details.at(source).heads;
    const bool showsHead = frame.attentionHead >= 0 && frame.attentionHead < std::ssize(heads);
    const RegionWeights& weights = showsHead ? heads[frame.attentionHead] : layer.weightsOf(source);
    return source == gridSource ? Gaze{.cells = weights} : Gaze{static_cast<Module>(source), weights};
}

Gaze lightAt(const TraceFrame& frame, int word)
{
    Gaze gaze = gazeAt(frame, word);
    const Word& spoken = frame.wordAt(word);
    if (!frame.showsInfluence || spoken.falls.regions.empty()) {
        return gaze;
    }
    Gaze influence{.module = gaze.module, .isInfluence = true};
    for (const float fall : spoken.falls.regions) {
        influence.weights.push_back(std::clamp(fall / std::max(spoken.probability, 1e-9F), 0.0F, 1.0F));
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
    return Gaze{Module::Relation, frame.layerAt(frame.word).attention[indexOf(Module::Relation)]}.strongestRegion();
}

Links linksAt(const TraceFrame& frame, int word)
{
    if (frame.pickedLink && !frame.trace->relations.empty()) {
        const auto [from, to] = *frame.pickedLink;
        return {from, {{to, linkWeight(frame, from, to)}}};
    }
    const Gaze gaze = lightAt(frame, word);
    return gaze.module == Module::Relation && !gaze.isInfluence ? linksFrom(frame, gaze.strongestRegion()) : Links();
}

Links linksFrom(const TraceFrame& frame, int region)
{
    if (frame.trace->relations.empty() || region == noRegion) {
        return {};
    }
    Links links{region};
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

QString regionName(const Trace& trace, int region)
{
    return QString::fromStdString(trace.regionName(region));
}

bool canDescribe(const Trace& trace, int region)
{
    // The recipe that teaches names teaches this too.
    return region > 0 && !trace.names.empty();
}

} // namespace cnm
