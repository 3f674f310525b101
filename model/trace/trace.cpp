#include "trace/trace.h"

#include <algorithm>
#include <cctype>
#include <iterator>
#include <numeric>
#include <ranges>

namespace cnm::inline trace {
namespace {

std::string plainNameOf(const Region& region)
{
    const std::array<std::string, regionKindCount> names{
        "whole picture", region.label.empty() ? "region" : region.label, "background", "drawn box"};
    return region.name.empty() ? names.at(static_cast<size_t>(region.kind)) : region.name;
}

} // namespace

std::optional<Module> LayerTrace::strongestModule() const
{
    const auto strongest = std::ranges::max_element(modules, {}, &ModuleWeights::value_type::second);
    return modules.empty() ? std::nullopt : std::optional(strongest->first);
}

bool LayerTrace::looksAtPhoto() const
{
    return attention.contains(speakingModule());
}

Module LayerTrace::leadingModule() const
{
    const auto leading = std::ranges::max_element(attention, {}, [this](const auto& entry) {
        return modules.contains(entry.first) ? modules.at(entry.first) : 0;
    });
    return attention.empty() ? Module::Function : leading->first;
}

const AttentionTrace& LayerTrace::attentionOf(Module module) const
{
    static const AttentionTrace none;
    return attention.contains(module) ? attention.at(module) : none;
}

std::vector<Module> Trace::modules() const
{
    std::set<Module> named;
    bool hasController = false;
    for (const LayerTrace& layer : words.empty() ? std::span<const LayerTrace>() : words.front().layers) {
        hasController = hasController || !layer.modules.empty();
        std::ranges::copy(std::views::keys(layer.modules), std::inserter(named, named.end()));
        std::ranges::copy(std::views::keys(layer.attention), std::inserter(named, named.end()));
    }
    if (!hasController) {
        named.insert(paperModules.begin(), paperModules.end());
    }
    named.erase(Module::Grid);
    return {named.begin(), named.end()};
}

void Trace::placeIn(const std::string& name, int photoWidth, int photoHeight)
{
    for (Region& region : regions) {
        region.box = region.box.scaled(static_cast<float>(photoWidth) / static_cast<float>(std::max(width, 1)),
                                       static_cast<float>(photoHeight) / static_cast<float>(std::max(height, 1)));
    }
    image = name;
    width = photoWidth;
    height = photoHeight;
}

std::string Trace::regionName(int region) const
{
    std::string name = plainNameOf(regions.at(static_cast<size_t>(region)));
    const auto isAlike = [&](const Region& other) { return plainNameOf(other) == name; };
    if (std::ranges::count_if(regions, isAlike) == 1) {
        return name;
    }
    return name + " " + std::to_string(1 + std::count_if(regions.begin(), regions.begin() + region, isAlike));
}

std::string Trace::doubt() const
{
    constexpr float fairMatch = 0.25F;
    const auto matchesFairly = [](const OfferedName& name) { return name.region == 0 && name.score >= fairMatch; };
    if (detectedCount() > 0 || grid.cells() > 0 || std::ranges::any_of(names, matchesFairly)) {
        return {};
    }
    return std::string("the detector recognised no object") + (names.empty() ? "" : " and no name matches well") +
           ", so the caption is mostly a guess";
}

std::string Trace::madeBy() const
{
    std::string text = model.name;
    for (const std::string& part :
         {model.backbone, model.adapter.empty() ? "" : model.adapter + " adapter", model.attention, precision,
          beamWidth > 0 ? "beam " + std::to_string(beamWidth) : "", std::string(edits == Edits() ? "" : "steered")}) {
        text += part.empty() ? "" : " / " + part;
    }
    return text;
}

std::vector<Module> Trace::layout() const
{
    std::vector<Module> strongest;
    for (const Word& word : words) {
        if (const auto module = word.layers.back().strongestModule()) {
            strongest.push_back(*module);
        }
    }
    return strongest;
}

std::vector<std::string> Trace::wordTexts() const
{
    std::vector<std::string> texts;
    std::ranges::transform(words, std::back_inserter(texts), &Word::text);
    return texts;
}

float Account::score() const
{
    return std::accumulate(regions.begin(), regions.end(), habit);
}

std::optional<int> Word::region() const
{
    if (layers.empty() || !layers.back().looksAtPhoto() || layers.back().leadingModule() == Module::Grid) {
        return std::nullopt;
    }
    const RegionWeights& weights = layers.back().leadingAttention().weights;
    return weights.empty() ? std::nullopt : std::optional<int>(std::ranges::max_element(weights) - weights.begin());
}

std::string Trace::caption() const
{
    return textOfWords(wordTexts());
}

std::string Trace::sentence() const
{
    return sentenceOf(wordTexts());
}

std::string textOfWords(const std::vector<std::string>& words)
{
    std::string text;
    for (const std::string& word : words) {
        const bool attaches = text.empty() || word.starts_with('\'') || word == "n't";
        text += (attaches ? "" : " ") + word;
    }
    return text;
}

std::string sentenceOf(const std::vector<std::string>& words)
{
    std::string text = textOfWords(words);
    if (!text.empty()) {
        text.front() = static_cast<char>(std::toupper(static_cast<unsigned char>(text.front())));
        text += '.';
    }
    return text;
}

size_t Trace::detectedCount() const
{
    return static_cast<size_t>(std::ranges::count(regions, RegionKind::Detected, &Region::kind));
}

} // namespace cnm::inline trace
