#include "train/adapters/adapter_training.h"

#include "base/hash.h"
#include "tensor/device.h"
#include "train/loop/optimiser.h"

#include <random>

namespace cnm::inline train {
namespace {

constexpr double learningRate = 1e-3;
constexpr double inputDropout = 0.1;
constexpr double labelDropout = 0.2;      // Backgrounds and drawn boxes have no label.
constexpr double wholePictureWeight = 16; // The names on offer come mostly from it.
constexpr double namesWeight = 0.2;
constexpr size_t photosToStartFrom = 1000;

struct RegionPairs {
    RegionBatch inputs;
    Tensor targets; ///< [regions, channels], for those that are visible.
    Tensor rows;    ///< Their places among all regions of the batch.
};

/// The regions that both backbones have: backgrounds come last, and each backbone may have its own.
RegionPairs pairsOf(const AdapterLesson& lesson, std::span<const int64_t> photos)
{
    std::vector<RegionSet> inputs;
    std::vector<Tensor> targets;
    for (const int64_t photo : photos) {
        RegionSet& input = inputs.emplace_back(lesson.features.read(photo, lesson.model.settings.regions));
        const RegionSet target = lesson.targets.read(photo, lesson.model.settings.regions);
        const int64_t shared = std::ranges::mismatch(input.regions, target.regions).in1 - input.regions.begin();
        input.regions.resize(shared);
        input = {input.regions, input.features.slice(0, 0, shared), input.colours.slice(0, 0, shared)};
        targets.push_back(target.features.slice(0, 0, shared));
    }
    const RegionBatch batch = makeRegionBatch(inputs);
    return {batch, at::cat(targets).to(at::kFloat), batch.visible.flatten().nonzero().squeeze(1)};
}

/// `mean` is that of the targets, on the adapter's device.
Tensor lossOn(std::span<const int64_t> photos, const Adapter& adapter, const AdapterLesson& lesson, const Tensor& mean,
              uint64_t seed)
{
    const at::Device device = mean.device();
    const auto [inputs, targets, rows] = pairsOf(lesson, photos);
    inputs.classes.mul_(Dropout(labelDropout, seed, at::kCPU)(inputs.visible).gt(0));
    const Tensor made = adapter(inputs, lesson.classifier, {inputDropout, mixBits(seed), device})
                            .flatten(0, 1)
                            .index_select(0, toDevice(rows, device));
    const Tensor wanted = toDevice(targets, device);
    Tensor errors = (made - wanted).square().sum(1) / (wanted - mean).square().sum(1).mean();
    if (const auto lexicon = lesson.model.lexicon()) {
        const Tensor names = toDevice(lexicon->meaningsOf(at::arange(std::ssize(lexicon->entries()))), device);
        const auto logits = [&](const Tensor& vectors) { return ofLengthOne(vectors).mm(names.t()); };
        errors = errors - (namesWeight * (logits(wanted).softmax(1) * logits(made).log_softmax(1)).sum(1));
    }
    const Tensor isWhole = toDevice(rows.remainder(inputs.visible.size(1)).eq(0), device);
    return (errors * (1 + ((wholePictureWeight - 1) * isWhole))).sum();
}

/// One of `parts` nearly equal pieces.
std::span<const int64_t> partOf(std::span<const int64_t> photos, size_t part, size_t parts)
{
    return photos.first(photos.size() * (part + 1) / parts).subspan(photos.size() * part / parts);
}

} // namespace

void trainAdapter(const Adapter& adapter, const AdapterLesson& lesson, FitCheckpoint& checkpoint,
                  const Workers& workers, const Monitor& monitor)
{
    const RegionPairs sample =
        pairsOf(lesson, std::span(lesson.photos).first(std::min(lesson.photos.size(), photosToStartFrom)));
    adapter.startFrom(sample.inputs.features.flatten(0, 1).index_select(0, sample.rows), lesson.classifier,
                      sample.targets);
    const Tensor mean = toDevice(sample.targets.mean(0), lesson.model.captioner.device());

    const int64_t stepsPerEpoch =
        std::ssize(lesson.photos) / std::clamp<int64_t>(std::ssize(lesson.photos) / 32, 8, 256);
    const int64_t steps = lesson.epochs * stepsPerEpoch;
    Optimiser optimiser(adapter.parameters(), {.weightDecay = 0});
    NamedTensors state = optimiser.state();
    state.insert(adapter.parameters().begin(), adapter.parameters().end());
    int64_t step = 0;
    if (const auto saved = checkpoint.load()) {
        for (const auto& [name, tensor] : state) {
            tensor.detach().copy_(saved->tensor(name, tensor.sizes()));
        }
        step = saved->tensor("step").item<int64_t>();
        monitor.message(c10::str("Resuming at step ", step, " of ", steps));
    }
    for (std::vector<int64_t> order; step < steps; ++step) {
        if (step % stepsPerEpoch == 0 || order.empty()) {
            order = lesson.photos;
            std::ranges::shuffle(order, std::mt19937_64(step / stepsPerEpoch));
        }
        const auto photos = partOf(order, step % stepsPerEpoch, stepsPerEpoch);
        std::vector<std::vector<Tensor>> gradients(std::min<size_t>(workers.count(), photos.size()));
        workers.run(gradients.size(), [&](size_t hand) {
            const Tensor loss =
                lossOn(partOf(photos, hand, gradients.size()), adapter, lesson, mean, mixBits(step) + hand);
            gradients[hand] = optimiser.gradientsOf(loss / std::ssize(photos));
        });
        const double left = 1 - (static_cast<double>(step) / static_cast<double>(steps));
        optimiser.update(gradients, learningRate * left, step + 1, workers);
        monitor.progress({"Training the adapter", step + 1, steps});
        const bool stops = monitor.stop.stop_requested();
        if (stops || checkpoint.isDue()) {
            state["step"] = at::full({1}, step + 1, at::kLong);
            checkpoint.save(state);
        }
        if (stops) {
            throw Cancelled();
        }
    }
}

} // namespace cnm::inline train
