#include "metrics/explanations/explanation_scores.h"

#include "text/object_classes.h"
#include "text/tag_modules.h"
#include "text/word_roles.h"

#include <algorithm>

namespace cnm::inline metrics {
namespace {

/// By the mean of the heads. A region's link to itself is not drawn, and does not count.
size_t strongestLinkFrom(const Trace& trace, size_t from)
{
    std::vector<float> sums(trace.regions.size());
    for (const RelationMatrix& head : trace.relations) {
        std::ranges::transform(sums, head[from], sums.begin(), std::plus());
    }
    sums[from] = -1;
    return std::ranges::max_element(sums) - sums.begin();
}

void addLinks(const Trace& trace, const std::vector<WordRole>& roles, Tally& joined)
{
    const auto countOf = [&](std::string_view label) {
        return std::ranges::count(trace.regions, label, &Region::label);
    };
    for (size_t index = 0; index < roles.size() && !trace.relations.empty(); ++index) {
        const std::string_view one = objectClassName(roles[index].thing);
        const std::string_view other = objectClassName(roles[index].partner);
        if (one.empty() || other.empty() || countOf(one) == 0 || countOf(other) < (one == other ? 2 : 1)) {
            continue;
        }
        const RegionWeights& attention = trace.words[index].layers.back().attentionOf(Module::Relation).weights;
        const size_t from = std::ranges::max_element(attention) - attention.begin();
        const std::string& start = trace.regions[from].label;
        const std::string& end = trace.regions[strongestLinkFrom(trace, from)].label;
        joined.add((start == one && end == other) || (start == other && end == one));
    }
}

} // namespace

void ExplanationScores::add(const Trace& trace)
{
    faithfulness.add(trace);
    const Words entries = trace.wordTexts();
    Words tags;
    std::ranges::transform(trace.words, std::back_inserter(tags), &Word::tag);
    addLinks(trace, rolesOf(entries, tags), linkJoinsNamedObjects);
    if (const auto region = trace.edits.described) {
        beginsWithDescribed.add(firstThingOf(entries, tags) == objectClassId(trace.regions.at(*region).label));
    }
    if (!trace.names.empty()) {
        copiesAName.add(std::ranges::any_of(trace.words, &Word::copied));
    }
    const auto named = classesNamedBy(entries);
    const auto largest = std::ranges::max_element(trace.regions, {}, [](const Region& region) {
        return region.kind == RegionKind::Detected ? region.box.area() : 0;
    });
    for (size_t index = 0; index < trace.words.size(); ++index) {
        const LayerTrace& layer = trace.words[index].layers.back();
        const Module expected = moduleForTag(trace.words[index].tag);
        if (index < trace.edits.layout.size()) {
            followsLayout.add(trace.edits.layout[index] == expected);
        }
        if (!layer.modules.empty()) {
            moduleAgreement.add(layer.strongestModule() == expected);
        }
        if (const auto& account = trace.words[index].account;
            account && (expected == Module::Object || expected == Module::Attribute)) {
            brightestHasLargestTerm.add(trace.words[index].region() ==
                                        std::ranges::max_element(account->regions) - account->regions.begin());
        }
        const std::string_view label = objectClassName(named[index]);
        const RegionWeights& attention = layer.attentionOf(Module::Object).weights;
        if (expected != Module::Object || label.empty() || attention.size() < 2 ||
            std::ranges::find(trace.regions, label, &Region::label) == trace.regions.end()) {
            continue;
        }
        const auto attended = std::max_element(attention.begin() + 1, attention.end()) - attention.begin();
        attendsToNamedObject.add(trace.regions[static_cast<size_t>(attended)].label == label);
        largestBoxIsNamedObject.add(largest->label == label);
    }
}

} // namespace cnm::inline metrics
