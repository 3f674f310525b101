#include "vision/naming/region_names.h"

#include "text/object_classes.h"

namespace cnm::inline vision {
namespace {

constexpr size_t listedMatches = 5;
constexpr float leastBoxShare = 0.03F;
/// Higher, since "background" is never wrong, and its name is not its best match.
constexpr float leastBackgroundShare = 0.12F;

/// Under about four of the backbone's cells, a box's vector tells more of the scene than of the thing.
bool isTiny(const Region& region)
{
    return region.box.area() < 0.02F;
}

/// A region that overlaps a striking thing matches its name too, as the woman who holds a dog does.
bool belongsToAnother(int64_t name, size_t region, const std::vector<Region>& regions,
                      const std::vector<NameMatches>& matches, const Lexicon& lexicon)
{
    const int64_t classOfName = classesNamedBy({lexicon.name(name)}).front();
    for (size_t other = 0; other < regions.size(); ++other) {
        const std::string& label = regions[other].label;
        if (label.empty() || label == regions[region].label) {
            continue;
        }
        const bool namesOther = matches[other].best() == name || objectClassId(label) == classOfName;
        if (matches[other].shareOf(name) > matches[region].shareOf(name) ||
            (regions[region].kind == RegionKind::Background && namesOther)) {
            return true;
        }
    }
    return false;
}

} // namespace

std::vector<Region> namedRegions(const RegionSet& photo, const Lexicon& lexicon)
{
    const Tensor logShares = lexicon.logShares(photo.features.to(at::kFloat));
    std::vector<NameMatches> matches;
    matches.reserve(photo.regions.size());
    for (int64_t row = 0; row < logShares.size(0); ++row) {
        matches.emplace_back(lexicon, logShares, row);
    }
    return namedRegions(photo.regions, matches, lexicon);
}

std::vector<Region> namedRegions(std::vector<Region> regions, const std::vector<NameMatches>& matches,
                                 const Lexicon& lexicon)
{
    for (size_t index = 0; index < regions.size(); ++index) {
        regions[index].matches.clear();
        for (const int64_t name : matches[index].bestFew(listedMatches)) {
            regions[index].matches.push_back(lexicon.name(name));
        }
    }
    for (size_t index = 1; index < regions.size(); ++index) {
        Region& region = regions[index];
        const bool isBackground = region.kind == RegionKind::Background;
        const int64_t name = isBackground ? matches[index].bestAgainst(matches.front()) : matches[index].best();
        const float share = matches[index].shareOf(name);
        bool isBetter = share >= (isBackground ? leastBackgroundShare : leastBoxShare);
        if (!region.label.empty()) {
            isBetter = (!isTiny(region) && matches[index].disputes(objectClassId(region.label))) ||
                       (share >= leastOwnShare && lexicon.isOwn(name) && region.label != "person");
        }
        const bool isBare = !isBackground && region.label.empty();
        if (isBetter && (isBare || !belongsToAnother(name, index, regions, matches, lexicon))) {
            region.name = lexicon.name(name);
        }
    }
    return regions;
}

std::string nameToDescribe(const RegionSet& photo, int region, const Lexicon& lexicon)
{
    const Region named = namedRegions(photo, lexicon).at(region);
    if (!named.name.empty()) {
        return named.name;
    }
    if (named.kind == RegionKind::Background) {
        return "background";
    }
    return isTiny(named) ? named.label : "";
}

} // namespace cnm::inline vision
