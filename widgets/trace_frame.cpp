#include "widgets/trace_frame.h"

#include "widgets/theme.h"

#include <QCoreApplication>

#include <cmath>
#include <map>

namespace cnm {
namespace {

constexpr size_t maxLinks = 3;
constexpr float weakestLink = 0.03F;
constexpr float weakestUse = 0.1F;

/// Links count as near uniform when none is this many times an even share.
constexpr float standsOut = 1.3F;

QString tr(const char* text)
{
    return QCoreApplication::translate("TraceFrame", text);
}

QString inQuotes(const Word& word)
{
    return "“" + QString::fromStdString(word.text) + "”";
}

QString narrateRegion(const TraceFrame& frame)
{
    std::multimap<float, int, std::greater<>> wordsByShare;
    for (int word = 0; word < frame.wordCount(); ++word) {
        if (const float share = gazeAt(frame, word).on(frame.hoveredRegion); share >= weakestUse) {
            wordsByShare.emplace(share, word);
        }
    }
    QStringList users;
    for (const auto& [share, word] : wordsByShare) {
        users << inQuotes(frame.wordAt(word)) + " " + percent(share);
    }
    QString name = regionName(*frame.trace, frame.hoveredRegion);
    if (const Region& region = frame.trace->regions.at(frame.hoveredRegion); !region.label.empty()) {
        name += tr(" (detector %1 sure)").arg(percent(region.score));
    }
    return users.empty() ? tr("%1: no word gave it %2 of its attention").arg(name, percent(weakestUse))
                         : tr("%1: used for %2").arg(name, users.join(", "));
}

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

Gaze gazeAt(const TraceFrame& frame, int word)
{
    const LayerTrace& layer = frame.layerAt(word);
    const auto firstPresent =
        std::ranges::find_if_not(layer.attention, &RegionWeights::empty) - layer.attention.begin();
    const Module module = layer.strongestModule().value_or(static_cast<Module>(firstPresent));
    return {module, module == Module::Function ? RegionWeights() : layer.attention.at(indexOf(module))};
}

Links linksAt(const TraceFrame& frame, int word)
{
    const Gaze gaze = gazeAt(frame, word);
    const auto& heads = frame.trace->relations;
    if (gaze.module != Module::Relation || heads.empty() || gaze.weights.empty()) {
        return {};
    }
    Links links{gaze.strongestRegion()};
    float strongest = 0;
    for (int to = 0; to < std::ssize(gaze.weights); ++to) {
        float weight = 0;
        for (int head = 0; head < std::ssize(heads); ++head) {
            if (frame.head == allHeads || frame.head == head) {
                weight += heads[head][links.from][to] / static_cast<float>(frame.head == allHeads ? heads.size() : 1);
            }
        }
        strongest = std::max(strongest, weight);
        if (to != links.from && weight >= weakestLink) {
            links.targets.emplace_back(to, weight);
        }
    }
    std::ranges::stable_sort(links.targets, std::greater(), [](const auto& target) { return target.second; });
    links.targets.resize(std::min(links.targets.size(), maxLinks));
    const auto visible = static_cast<float>(gaze.weights.size() - frame.trace->edits.hiddenRegions.size());
    links.nearUniform = visible > 1 && strongest < standsOut / visible;
    return links;
}

QString regionName(const Trace& trace, int region)
{
    const Region& named = trace.regions.at(static_cast<size_t>(region));
    const std::array names{tr("whole picture"),
                           named.label.empty() ? tr("region") : QString::fromStdString(named.label), tr("background"),
                           tr("drawn box")};
    const auto isAlike = [&](const Region& other) { return other.kind == named.kind && other.label == named.label; };
    const QString& name = names.at(static_cast<size_t>(named.kind));
    if (std::ranges::count_if(trace.regions, isAlike) == 1) {
        return name;
    }
    return name + " " +
           QString::number(1 + std::count_if(trace.regions.begin(), trace.regions.begin() + region, isAlike));
}

QString narrate(const TraceFrame& frame)
{
    if (!frame.trace) {
        return {};
    }
    if (frame.hoveredRegion != noRegion) {
        return narrateRegion(frame);
    }
    const Gaze gaze = gazeAt(frame, frame.word);
    const QString word = inQuotes(frame.wordAt(frame.word));
    if (gaze.weights.empty()) {
        return tr("For %1, FUNCTION reads the sentence so far and looks at no region").arg(word);
    }
    const int region = gaze.strongestRegion();
    const QString looks =
        tr("For %1, %2 looks most at %3 (%4)")
            .arg(word, moduleTitle(gaze.module), regionName(*frame.trace, region), percent(gaze.on(region)));
    const Links links = linksAt(frame, frame.word);
    if (links.nearUniform) {
        return tr("%1, whose links are nearly uniform").arg(looks);
    }
    return links.targets.empty()
               ? looks
               : tr("%1, linked most to %2").arg(looks, regionName(*frame.trace, links.targets.front().first));
}

} // namespace cnm
