#include "widgets/trace_frame.h"

#include "text/english.h"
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
        name += region.name.empty() ? tr(" (detector %1 sure)").arg(percent(region.score))
                                    : tr(" (the detector said %1)").arg(QString::fromStdString(region.label));
    }
    return users.empty() ? tr("%1: no word gave it %2 of its attention").arg(name, percent(weakestUse))
                         : tr("%1: used for %2").arg(name, users.join(", "));
}

QString narrateCells(const TraceFrame& frame, const RegionWeights& cells)
{
    const auto [rows, columns] = frame.trace->grid;
    const auto best = std::ranges::max_element(cells) - cells.begin();
    const auto third = [](ptrdiff_t place, ptrdiff_t count) { return 3 * ((2 * place) + 1) / (2 * count); };
    const std::array places{tr("top left"), tr("top"),         tr("top right"), tr("left"),        tr("centre"),
                            tr("right"),    tr("bottom left"), tr("bottom"),    tr("bottom right")};
    return tr("For %1, the decoder looks most at the %2 (%3 on one of %4 cells)")
        .arg(inQuotes(frame.wordAt(frame.word)),
             places.at((3 * third(best / columns, rows)) + third(best % columns, columns)), percent(cells[best]),
             QString::number(cells.size()));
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
    const Gaze gaze = gazeAt(frame, word);
    return gaze.module == Module::Relation ? linksFrom(frame, gaze.strongestRegion()) : Links();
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

QString narrate(const TraceFrame& frame)
{
    if (!frame.trace) {
        return {};
    }
    if (frame.hoveredRegion != noRegion) {
        return narrateRegion(frame);
    }
    if (const Links picked = linksAt(frame, frame.word); frame.pickedLink && !picked.targets.empty()) {
        const auto [to, weight] = picked.targets.front();
        return tr("%1 gives %2 of its self-attention to %3")
            .arg(regionName(*frame.trace, picked.from), percent(weight), regionName(*frame.trace, to));
    }
    const Gaze gaze = gazeAt(frame, frame.word);
    if (const auto detail = detailShareAt(frame, frame.word);
        !gaze.cells.empty() && detail && detail->isSentinel && detail->share > 0.5F) {
        return tr("For %1, the decoder turns to its sentinel (%2) more than to the photo")
            .arg(inQuotes(frame.wordAt(frame.word)), percent(detail->share));
    }
    if (!gaze.cells.empty()) {
        return narrateCells(frame, gaze.cells);
    }
    const QString word = inQuotes(frame.wordAt(frame.word));
    if (gaze.weights.empty()) {
        return tr("For %1, FUNCTION reads the sentence so far and looks at no region").arg(word);
    }
    const int region = gaze.strongestRegion();
    const QString looks =
        tr("For %1, %2 looks most at %3 (%4)")
            .arg(word, moduleTitle(gaze.module), regionName(*frame.trace, region), percent(gaze.on(region)));
    if (const OfferedName* name = nameCopiedAs(*frame.trace, frame.wordAt(frame.word))) {
        return tr("%1, and copies a name that matches %2").arg(looks, percent(name->score));
    }
    const Links links = linksAt(frame, frame.word);
    if (links.nearUniform) {
        return tr("%1, whose links are nearly uniform").arg(looks);
    }
    return links.targets.empty()
               ? looks
               : tr("%1, linked most to %2").arg(looks, regionName(*frame.trace, links.targets.front().first));
}

} // namespace cnm
