#include "vision/naming/noun_match.h"

#include "text/english.h"
#include "text/object_classes.h"

namespace cnm::inline vision {
namespace {

/// The rest have next to no share.
constexpr size_t namesOfRegion = 20;

std::optional<int64_t> placeOfNoun(const std::string& noun, const Lexicon& lexicon)
{
    for (size_t ending = 0; ending <= 3 && ending < noun.size(); ++ending) {
        const std::string singular = noun.substr(0, noun.size() - ending) + (ending == 3 ? "y" : "");
        if (const auto place = lexicon.find(singular); place && (ending == 0 || pluralOf(singular) == noun)) {
            return place;
        }
    }
    const int64_t ofClass = lexicon.nameOfClass().at(classesNamedBy({noun}).front());
    return ofClass >= 0 ? std::optional(ofClass) : std::nullopt;
}

} // namespace

std::vector<std::vector<float>> matchesOfNouns(const Words& nouns, std::span<const NameMatches> regions,
                                               const Lexicon& lexicon)
{
    std::vector<std::vector<float>> matches(nouns.size());
    std::vector<int64_t> names;
    std::vector<float> shares;
    const size_t count = std::min(namesOfRegion, lexicon.names().size());
    for (const NameMatches& region : regions) {
        std::vector<int64_t> best = region.exists() ? region.bestFew(count) : std::vector<int64_t>();
        std::ranges::transform(best, std::back_inserter(shares), [&](int64_t name) { return region.shareOf(name); });
        best.resize(count);
        std::ranges::copy(best, std::back_inserter(names));
        shares.resize(names.size());
    }
    if (names.empty()) {
        return matches;
    }
    const Tensor meanings = lexicon.meaningsOf(toTensor(names));
    const Tensor ofRegions =
        (meanings * toTensor(shares).unsqueeze(1)).view({std::ssize(regions), -1, meanings.size(1)}).sum(1) /
        meanings.size(1);
    for (size_t noun = 0; noun < nouns.size(); ++noun) {
        if (const auto place = placeOfNoun(nouns[noun], lexicon)) {
            matches[noun] = toVector<float>((ofRegions * lexicon.meaningsOf(toTensor(std::vector{*place}))).sum(1));
        }
    }
    return matches;
}

} // namespace cnm::inline vision
