#include "metrics/caption_scores.h"

#include "metrics/cider.h"
#include "metrics/rouge.h"

namespace cnm {

CaptionScores scoreCaptions(const CaptionSet& captions)
{
    const CiderD cider(captions.references);
    const auto count = static_cast<double>(captions.candidates.size());
    Bleu bleu;
    CaptionScores scores;
    for (size_t image = 0; image < captions.candidates.size(); ++image) {
        const Words& candidate = captions.candidates[image];
        const auto& references = captions.references[image];
        bleu.add(candidate, references);
        scores.rougeL += rougeL(candidate, references) / count;
        scores.ciderD += cider.score(candidate, references) / count;
    }
    scores.bleu = bleu.scores();
    return scores;
}

} // namespace cnm
