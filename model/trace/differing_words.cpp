#include "trace/differing_words.h"

#include <algorithm>

namespace cnm::inline trace {
namespace {

using Caption = std::vector<std::string>;

/// The indices in `one` of the heaviest subsequence that it shares with `other`. Long words weigh far more, or two
/// articles would be matched in place of a noun.
std::vector<size_t> sharedPlaces(const Caption& one, const Caption& other)
{
    std::vector longest(one.size() + 1, std::vector<size_t>(other.size() + 1));
    for (size_t i = one.size(); i-- > 0;) {
        for (size_t j = other.size(); j-- > 0;) {
            longest[i][j] = one[i] == other[j] ? longest[i + 1][j + 1] + (one[i].size() * one[i].size())
                                               : std::max(longest[i + 1][j], longest[i][j + 1]);
        }
    }
    std::vector<size_t> places;
    for (size_t i = 0, j = 0; i < one.size() && j < other.size();) {
        if (one[i] == other[j]) {
            places.push_back(i++);
            ++j;
        } else {
            ++(longest[i + 1][j] >= longest[i][j + 1] ? i : j);
        }
    }
    return places;
}

} // namespace

std::vector<std::vector<bool>> differingWords(const std::vector<Caption>& captions)
{
    Caption common = captions.empty() ? Caption() : captions.front();
    for (const Caption& caption : captions) {
        const auto places = sharedPlaces(caption, common);
        common.resize(places.size());
        std::ranges::transform(places, common.begin(), [&](size_t place) { return caption[place]; });
    }
    std::vector<std::vector<bool>> differences;
    for (const Caption& caption : captions) {
        auto& differs = differences.emplace_back(caption.size(), true);
        for (const size_t place : sharedPlaces(caption, common)) {
            differs[place] = false;
        }
    }
    return differences;
}

} // namespace cnm::inline trace
