#include "metrics/explanation_scores.h"

#include "text/object_classes.h"
#include "text/tag_modules.h"

#include <algorithm>

namespace cnm {

void ExplanationScores::add(const Trace& trace)
{
    faithfulness.add(trace);
    const auto named = classesNamedBy(trace.wordTexts());
    const auto largest = std::ranges::max_element(trace.regions, {}, [](const Region& region) {
        return region.kind == RegionKind::Detected ? region.box.area() : 0;
    });
    for (size_t index = 0; index < trace.words.size(); ++index) {
        const LayerTrace& layer = trace.words[index].layers.back();
        const Module expected = moduleForTag(trace.words[index].tag);
        if (index < trace.edits.layout.size()) {
            followsLayout.add(trace.edits.layout[index] == expected);
        }
        if (layer.modules) {
            moduleAgreement.add(layer.strongestModule() == expected);
        }
        const std::string_view label = objectClassName(named[index]);
        const RegionWeights& attention = layer.attention[indexOf(Module::Object)];
        if (expected != Module::Object || label.empty() || attention.size() < 2 ||
            std::ranges::find(trace.regions, label, &Region::label) == trace.regions.end()) {
            continue;
        }
        const auto attended = std::max_element(attention.begin() + 1, attention.end()) - attention.begin();
        attendsToNamedObject.add(trace.regions[static_cast<size_t>(attended)].label == label);
        largestBoxIsNamedObject.add(largest->label == label);
    }
}

} // namespace cnm
