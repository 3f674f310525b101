#include "captioner/output/word_meanings.h"

#include "vision/naming/lexicon.h"

namespace cnm::inline captioner {
namespace {

constexpr int64_t mostAxes = 320;
constexpr double leastLikeness = 0.58;

} // namespace

WordMeanings::WordMeanings(Parameters& parameters, int64_t channels, int64_t wordCount, int64_t moduleCount)
    : meanRegion(parameters.get("statistics.mean_region", {channels}, 0)),
      axes(parameters.get("statistics.axes", {std::min(mostAxes, channels), channels}, 1 / std::sqrt(channels))),
      deviations(parameters.get("statistics.axis_deviations", {width()}, 1)),
      directions(parameters.get("statistics.word_directions", {wordCount, width()}, 1 / std::sqrt(width()))),
      modules(parameters.get("statistics.word_modules", {wordCount, moduleCount}, 0)),
      kinds(parameters.get("statistics.word_kinds", {wordCount}, 0)),
      things(parameters.get("statistics.word_things", {wordCount}, 0))
{
}

Tensor WordMeanings::ofRegions(const Tensor& features) const
{
    return (ofLengthOne(features) - meanRegion).matmul(axes.t()) / deviations *
           features.detach().abs().amax(-1, true).sign();
}

Tensor WordMeanings::ofTexts(const Tensor& meanings) const
{
    return ofLengthOne(meanings.matmul(axes.t()) * deviations);
}

Tensor WordMeanings::thingsLike(const Tensor& nouns) const
{
    // Without the deviations, things that merely occur together would be alike.
    const Tensor common = things.slice(0, 0, commonWords);
    const Tensor likeness =
        ofLengthOne(nouns / deviations).matmul(ofLengthOne(directions.slice(0, 0, commonWords) / deviations).t()) *
        common.gt(0);
    const auto [best, place] = likeness.max(-1);
    return common.index_select(0, place.flatten()).view(place.sizes()) * best.gt(leastLikeness);
}

} // namespace cnm::inline captioner
