#include "train/training_step.h"

#include "base/hash.h"
#include "net/caption/reduced_products.h"

#include <numeric>

namespace cnm {
namespace {

size_t tokenCount(const Sample& sample)
{
    return std::transform_reduce(sample.captions.begin(), sample.captions.end(), size_t{0}, std::plus(),
                                 [](const TrainingCaption* caption) { return caption->tokens.size(); }) -
           sample.focus.value_or(Focus()).firstToken;
}

/// Deals the samples out by their captions, so that the workers finish together.
std::vector<std::vector<Sample>> deal(std::span<const Sample> samples, size_t handCount)
{
    std::vector<std::vector<Sample>> hands(std::min(handCount, samples.size()));
    std::vector<size_t> loads(hands.size());
    for (const Sample& sample : samples) {
        const auto lightest = static_cast<size_t>(std::ranges::min_element(loads) - loads.begin());
        hands[lightest].push_back(sample);
        loads[lightest] += tokenCount(sample);
    }
    return hands;
}

} // namespace

LossSums trainingStep(const Model& model, Optimiser& optimiser, const StepPlan& plan, const TrainingSettings& settings,
                      const Workers& workers)
{
    const auto passes = (std::ssize(plan.samples) + settings.imagesPerPass - 1) / settings.imagesPerPass;
    const auto hands = deal(plan.samples, std::max<size_t>(workers.count(), passes));
    const auto tokens = static_cast<double>(
        std::transform_reduce(plan.samples.begin(), plan.samples.end(), size_t{0}, std::plus(), tokenCount));
    std::vector<std::vector<Tensor>> gradients(hands.size());
    std::vector<LossSums> sums(hands.size());
    workers.run(hands.size(), [&](size_t hand) {
        const ReducedProducts reduced(settings.bfloat16);
        const uint64_t seed = scatter(scatter(scatter(settings.seed) + plan.step) + hand);
        gradients[hand] = optimiser.gradientsOf(plan.stage->loss(model, hands[hand], seed, sums[hand]) / tokens);
    });
    optimiser.update(gradients, plan.learningRate, plan.step + 1, workers);
    LossSums total{.tokens = tokens};
    for (const LossSums& ofHand : sums) {
        total.add(ofHand);
    }
    return total;
}

} // namespace cnm
