#include "metrics/caption_scores.h"

#include "metrics/rouge.h"

namespace cnm {

void ScoreSums::add(const ScoreSums& other)
{
    bleu.add(other.bleu);
    rougeL += other.rougeL;
    ciderD += other.ciderD;
    images += other.images;
}

ByMetric<double> ScoreSums::scores() const
{
    const auto [bleu1, bleu2, bleu3, bleu4] = bleu.scores();
    return {bleu1, bleu2, bleu3, bleu4, rougeL / images, ciderD / images};
}

std::vector<ScoreSums> scoreImages(const CaptionSet& captions, const CiderD& cider)
{
    std::vector<ScoreSums> images;
    for (const Words& candidate : captions.candidates) {
        const auto& references = captions.references[images.size()];
        images.push_back({{}, rougeL(candidate, references), cider.score(candidate, references), 1});
        images.back().bleu.add(candidate, references);
    }
    return images;
}

ScoreSums sumOf(std::span<const ScoreSums> images)
{
    ScoreSums sum;
    for (const ScoreSums& image : images) {
        sum.add(image);
    }
    return sum;
}

} // namespace cnm
