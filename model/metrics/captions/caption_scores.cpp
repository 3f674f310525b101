#include "metrics/captions/caption_scores.h"

#include "metrics/captions/rouge.h"

#include <algorithm>
#include <future>

namespace cnm::inline metrics {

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
    std::vector<ScoreSums> images(captions.candidates.size());
    constexpr unsigned maxThreads = 8;
    std::atomic<size_t> next = 0;
    const auto work = [&] {
        for (size_t image = next++; image < images.size(); image = next++) {
            const Words& candidate = captions.candidates[image];
            const auto& references = captions.references[image];
            images[image] = {{}, rougeL(candidate, references), cider.score(candidate, references), 1};
            images[image].bleu.add(candidate, references);
        }
    };
    std::vector<std::future<void>> threads(std::clamp(std::thread::hardware_concurrency(), 1U, maxThreads));
    std::ranges::generate(threads, [&] { return std::async(std::launch::async, work); });
    std::ranges::for_each(threads, &std::future<void>::get);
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

} // namespace cnm::inline metrics
