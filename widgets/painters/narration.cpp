#include "widgets/painters/narration.h"

#include "widgets/painters/theme.h"

#include <map>

namespace cnm::inline widgets_painters {
namespace {

constexpr float weakestUse = 0.1F;

QString inQuotes(const Word& word)
{
    return "“" + qText(word.text) + "”";
}

QString narrateRegion(const TraceFrame& frame)
{
    std::multimap<float, int, std::greater<>> wordsByShare;
    for (int word = 0; word < frame.wordCount(); ++word) {
        if (const float share = highlightAt(frame, word).on(frame.hoveredRegion); share >= weakestUse) {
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
                                    : tr(" (the detector said %1)").arg(qText(region.label));
    }
    if (highlightAt(frame, frame.word).isInfluence) {
        return users.empty() ? tr("%1: no word loses %2 of its probability without it").arg(name, percent(weakestUse))
                             : tr("%1: without it, these lose probability: %2").arg(name, users.join(", "));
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

QString narrateInfluence(const TraceFrame& frame, const WordAttention& influence)
{
    const Word& word = frame.wordAt(frame.word);
    if (influence.weights.empty()) {
        return tr("%1 hardly depends on any single region").arg(inQuotes(word));
    }
    const int region = influence.strongestRegion();
    return tr("%1 depends most on %2: without it, the word falls from %3 to %4")
        .arg(inQuotes(word), regionName(*frame.trace, region), percent(word.probability),
             percent(word.probability * (1 - influence.on(region))));
}

/// The nearest of OBJECT's words, `step` being -1 or 1. Of "tennis racket" it is the last, which names the thing.
std::optional<int> neighbouringNoun(const TraceFrame& frame, int step)
{
    const auto isNoun = [&](int word) {
        return word < frame.wordCount() && attentionAt(frame, word).module == Module::Object &&
               !frame.wordAt(word).tag.starts_with("JJ"); // OBJECT often speaks a colour too.
    };
    for (int word = frame.word + step; word >= 0 && word < frame.wordCount(); word += step) {
        if (isNoun(word) && !isNoun(word + 1)) {
            return word;
        }
    }
    return std::nullopt;
}

/// From the first of RELATION's words between the nouns to the last, such as "standing next to".
QString relationPhrase(const TraceFrame& frame, int subject, int object)
{
    QStringList words;
    qsizetype upToLast = 0;
    for (int word = subject + 1; word < object; ++word) {
        const bool isRelation = attentionAt(frame, word).module == Module::Relation;
        if (isRelation || !words.empty()) {
            words << qText(frame.wordAt(word).text);
        }
        upToLast = isRelation ? words.size() : upToLast;
    }
    return words.first(upToLast).join(' ');
}

} // namespace

QString linkSentence(const TraceFrame& frame)
{
    if (!frame.trace || frame.pickedLink || frame.outlinesAll || frame.hoveredRegion != noRegion) {
        return {};
    }
    const RelationLinks links = linksAt(frame, frame.word);
    const auto subject = neighbouringNoun(frame, -1);
    const auto object = neighbouringNoun(frame, 1);
    if (links.targets.empty() || links.nearUniform || !subject || !object) {
        return {};
    }
    const auto names = [&](int noun, int region) {
        const int lookedAt = attentionAt(frame, noun).strongestRegion();
        const std::string& label = frame.trace->regions[region].label;
        return lookedAt == region ||
               (lookedAt != noRegion && !label.empty() && frame.trace->regions[lookedAt].label == label);
    };
    if (!names(*subject, links.from) || !names(*object, links.targets.front().first)) {
        return {};
    }
    return QStringList{qText(frame.wordAt(*subject).text), relationPhrase(frame, *subject, *object),
                       qText(frame.wordAt(*object).text)}
        .join(" → ");
}

QString narrate(const TraceFrame& frame)
{
    if (!frame.trace) {
        return {};
    }
    if (frame.hoveredRegion != noRegion) {
        return narrateRegion(frame);
    }
    if (frame.outlinesAll && frame.trace->grid.cells() == 0) {
        return tr("The model can look at each of these regions");
    }
    if (const RelationLinks picked = linksAt(frame, frame.word); frame.pickedLink && !picked.targets.empty()) {
        const auto [to, weight] = picked.targets.front();
        return tr("%1 gives %2 of its self-attention to %3")
            .arg(regionName(*frame.trace, picked.from), percent(weight), regionName(*frame.trace, to));
    }
    const WordAttention attended = highlightAt(frame, frame.word);
    if (attended.isInfluence) {
        return narrateInfluence(frame, attended);
    }
    const auto detail = gateOrSentinelAt(frame, frame.word);
    const bool relies = detail && detail->isSentinel && detail->share > 0.5F;
    if (!attended.cells.empty() && relies) {
        return tr("For %1, the decoder relies on its memory (%2) more than on the photo")
            .arg(inQuotes(frame.wordAt(frame.word)), percent(detail->share));
    }
    if (!attended.cells.empty()) {
        return narrateCells(frame, attended.cells);
    }
    const QString word = inQuotes(frame.wordAt(frame.word));
    if (attended.weights.empty()) {
        return tr("For %1, %2 reads the sentence so far and looks at no region")
            .arg(word, moduleTitle(attended.module));
    }
    const int region = attended.strongestRegion();
    const QString looks =
        (relies ? tr("For %1, %2 relies on its memory more than on %3 (%4)") : tr("For %1, %2 looks most at %3 (%4)"))
            .arg(word, moduleTitle(attended.module), regionName(*frame.trace, region), percent(attended.on(region)));
    if (const OfferedName* name = tellingNameOf(*frame.trace, frame.wordAt(frame.word))) {
        return tr("%1, and copies a name that matches %2").arg(looks, percent(name->score));
    }
    const RelationLinks links = linksAt(frame, frame.word);
    if (links.nearUniform) {
        return tr("%1, whose links are nearly uniform").arg(looks);
    }
    return links.targets.empty()
               ? looks
               : tr("%1, linked most to %2").arg(looks, regionName(*frame.trace, links.targets.front().first));
}

} // namespace cnm::inline widgets_painters
