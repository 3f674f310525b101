#include "trace/edits.h"

#include "base/error.h"

#include <algorithm>
#include <utility>

namespace cnm::inline trace {
namespace {

constexpr float tolerance = 1e-3F;

void requireWord(int word)
{
    if (word < everyWord || std::cmp_greater_equal(word, maxCaptionWords)) {
        throw Error("words are numbered from 0 to " + std::to_string(maxCaptionWords - 1));
    }
}

void requireModule(Module module, std::span<const Module> modules)
{
    if (std::ranges::count(modules, module) == 0) {
        throw Error("this model has no module named " + moduleName(module));
    }
}

void requireWeightsAddUp(const Edits& edits, size_t word, std::span<const Module> modules)
{
    const ModuleWeights weights = edits.weightsAt(word);
    float sum = 0;
    for (const auto& [module, weight] : weights) {
        requireModule(module, modules);
        if (weight > 0 && edits.muted.contains(module)) {
            throw Error((edits.layout.empty() ? "a weight is set for " : "the layout uses ") + moduleName(module) +
                        ", which is muted");
        }
        sum += weight;
    }
    const bool isOneFree = std::ranges::any_of(
        modules, [&](Module module) { return !weights.contains(module) && !edits.muted.contains(module); });
    if (sum > 1 + tolerance) {
        throw Error("the weights that are set add up to more than 1");
    }
    if (!isOneFree && sum < 1 - tolerance) {
        throw Error("the weights that are set add up to less than 1, and no module is left to take the rest");
    }
}

void requireSoundWeights(const Edits& edits, std::span<const Module> modules)
{
    if (!edits.layout.empty() && !edits.weights.empty()) {
        throw Error("a layout sets every weight, so no other weight can be set with it");
    }
    for (const WeightEdit& edit : edits.weights) {
        requireWord(edit.word);
        const bool isShare = edit.weight >= 0 && edit.weight <= 1;
        if (!isShare) {
            throw Error("a module's weight must be from 0 to 1");
        }
    }
    for (size_t word = 0; word <= maxCaptionWords; ++word) {
        requireWeightsAddUp(edits, word, modules);
    }
}

} // namespace

void Edits::erase(int region)
{
    hiddenRegions.insert(region);
    erased.insert(region);
}

void Edits::show(int region)
{
    hiddenRegions.erase(region);
    erased.erase(region);
}

void Edits::describe(std::optional<int> region)
{
    described = region;
    if (region) {
        show(*region);
    }
    prefix.clear();
    isExact = false;
    dropWordEditsFrom(0);
}

ModuleWeights Edits::weightsAt(size_t word) const
{
    ModuleWeights set;
    if (word < layout.size()) {
        set[layout[word]] = 1;
    }
    for (const int scope : {everyWord, static_cast<int>(word)}) {
        for (const WeightEdit& edit : weights) {
            if (edit.word == scope) {
                set[edit.module] = edit.weight;
            }
        }
    }
    return set;
}

std::optional<int> Edits::pointedAt(size_t word) const
{
    std::optional<int> region;
    for (const int scope : {everyWord, static_cast<int>(word)}) {
        for (const AttentionEdit& edit : pointed) {
            region = edit.word == scope ? edit.region : region;
        }
    }
    return region;
}

std::set<int> Edits::editedWords() const
{
    std::set<int> words;
    std::ranges::transform(weights, std::inserter(words, words.end()), &WeightEdit::word);
    std::ranges::transform(pointed, std::inserter(words, words.end()), &AttentionEdit::word);
    words.erase(everyWord);
    return words;
}

void Edits::dropWordEditsFrom(int word)
{
    std::erase_if(weights, [word](const WeightEdit& edit) { return edit.word >= word; });
    std::erase_if(pointed, [word](const AttentionEdit& edit) { return edit.word >= word; });
}

void requireConsistent(const Edits& edits, std::span<const Module> modules)
{
    for (const Module module : edits.muted) {
        requireModule(module, modules);
    }
    if (edits.muted.size() == modules.size()) {
        throw Error("at least one module must stay unmuted");
    }
    if (std::max(edits.prefix.size(), edits.layout.size()) > maxCaptionWords) {
        throw Error("a prefix or a layout can have at most " + std::to_string(maxCaptionWords) + " words");
    }
    requireSoundWeights(edits, modules);
    if (!edits.layout.empty() && edits.prefix.size() > edits.layout.size()) {
        throw Error("the prefix is longer than the layout");
    }
    if (edits.isExact && edits.prefix.empty()) {
        throw Error("the caption to explain has no words");
    }
    if (edits.drawn.size() > maxDrawnRegions) {
        throw Error("at most " + std::to_string(maxDrawnRegions) + " regions can be drawn");
    }
    if (edits.required.size() > maxRequiredWords) {
        throw Error("at most " + std::to_string(maxRequiredWords) + " words can be required");
    }
    if (edits.isExact && !edits.required.empty()) {
        throw Error("the caption to explain is given whole, so no word can be required of it");
    }
    if (edits.erased.contains(0)) {
        throw Error("region 0 is the whole picture, so it can be hidden but not erased");
    }
    if (edits.described && edits.hiddenRegions.contains(*edits.described)) {
        throw Error("region " + std::to_string(*edits.described) + " is hidden, so it cannot be described");
    }
    for (const AttentionEdit& edit : edits.pointed) {
        requireWord(edit.word);
        if (edits.hiddenRegions.contains(edit.region)) {
            throw Error("the attention cannot point at region " + std::to_string(edit.region) + ", which is hidden");
        }
    }
}

void requireRegionsExist(const Edits& edits, size_t regionCount)
{
    const auto require = [&](int region, const char* purpose) {
        if (region < 0 || std::cmp_greater_equal(region, regionCount)) {
            throw Error("there is no region " + std::to_string(region) + " to " + purpose + ", only 0 to " +
                        std::to_string(regionCount - 1));
        }
    };
    for (const int region : edits.hiddenRegions) {
        require(region, "hide");
    }
    for (const AttentionEdit& edit : edits.pointed) {
        require(edit.region, "point at");
    }
    if (edits.described) {
        require(*edits.described, "describe");
    }
    if (edits.hiddenRegions.size() == regionCount) {
        throw Error("at least one region must stay visible");
    }
}

} // namespace cnm::inline trace
