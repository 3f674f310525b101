#include "train/loop/training_step.h"

#include "base/hash.h"
#include "tensor/layers/bfloat16_scope.h"

#include <numeric>

namespace cnm::inline train {
namespace {

size_t tokenCount(const Sample& sample)
{
    return std::transform_reduce(sample.captions.begin(), sample.captions.end(), size_t{0}, std::plus(),
                                 [](const TrainingCaption* caption) { return caption->tokens.size(); }) -
           sample.focus.value_or(DescribedObject()).firstToken;
}

double tokensIn(std::span<const Sample> samples)
{
    return static_cast<double>(
        std::transform_reduce(samples.begin(), samples.end(), size_t{0}, std::plus(), tokenCount));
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

/// A parameter that the loss does not depend on has none.
void addTo(std::vector<Tensor>& sums, const std::vector<Tensor>& gradients)
{
    sums.resize(gradients.size());
    std::ranges::transform(sums, gradients, sums.begin(), [](const Tensor& sum, const Tensor& gradient) {
        if (!sum.defined() || !gradient.defined()) {
            return sum.defined() ? sum : gradient;
        }
        return sum + gradient;
    });
}

} // namespace

LossSums trainingStep(const Model& model, Optimiser& optimiser, const StepPlan& plan, const TrainingSettings& settings,
                      const Workers& workers, BatchLimit& imagesPerPass)
{
    const double tokens = tokensIn(plan.samples);
    std::vector<std::vector<Tensor>> gradients;
    std::vector<LossSums> sums;
    imagesPerPass.untilItFits(plan.samples.size(), [&] {
        const size_t passes = (plan.samples.size() + imagesPerPass.most() - 1) / imagesPerPass.most();
        const auto hands = deal(plan.samples, std::max<size_t>(workers.count(), passes));
        gradients.assign(workers.isForGpu() ? 1 : hands.size(), {});
        sums.assign(hands.size(), {});
        workers.run(hands.size(), [&](size_t hand) {
            const Bfloat16Scope reduced(settings.bfloat16);
            const uint64_t seed = mixBits(mixBits(mixBits(settings.seed) + plan.step) + hand);
            const Tensor loss = plan.stage->loss(model, hands[hand], seed, sums[hand]) / tokens;
            // A GPU sums them as it goes, or smaller passes would need more memory.
            addTo(gradients[workers.isForGpu() ? 0 : hand], optimiser.gradientsOf(loss));
        });
    });
    optimiser.update(gradients, plan.learningRate, plan.step + 1, workers);
    LossSums total{.tokens = tokens};
    for (const LossSums& ofHand : sums) {
        total.add(ofHand);
    }
    return total;
}

LossSums measureLosses(const Model& model, const Stage& stage, std::span<const Sample> samples, const Workers& workers)
{
    constexpr size_t samplesPerHand = 16;
    const auto hands = deal(samples, (samples.size() + samplesPerHand - 1) / samplesPerHand);
    std::vector<LossSums> sums(hands.size());
    workers.run(hands.size(), [&](size_t hand) {
        const at::NoGradGuard noGradients;
        stage.loss(model, hands[hand], hand, sums[hand]);
    });
    LossSums total{.tokens = tokensIn(samples)};
    for (const LossSums& ofHand : sums) {
        total.add(ofHand);
    }
    return total;
}

} // namespace cnm::inline train
