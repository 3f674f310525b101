#include "train/losses.h"

#include "net/device.h"

namespace cnm {

void LossSums::add(const LossSums& other)
{
    language += other.language;
    linguistic += other.linguistic;
    tokens += other.tokens;
    reward += other.reward;
    rewardedPhotos += other.rewardedPhotos;
}

namespace {

/// `weights` is by token, and `readable` by row.
Tensor coverageOf(const Tensor& weights, const Tensor& readable, const std::vector<int64_t>& rowsAtPosition)
{
    std::vector<Tensor> rows(rowsAtPosition.size());
    std::ranges::transform(rowsAtPosition, rows.begin(), [](int64_t count) { return at::arange(count); });
    const Tensor received = at::zeros_like(readable).index_add(0, toDevice(at::cat(rows), weights.device()), weights);
    return (((1 - received).square() * readable).sum(2) / readable.sum(2).clamp_min(1)).mean(1).sum();
}

} // namespace

Losses computeLosses(const Captioner& captioner, const Batch& batch, const TrainingNoise& noise)
{
    DecodingState state = captioner.begin(batch.photos, batch.photoOfRow, batch.unmuted, noise);
    const auto previousWords = batch.previousWords.split_with_sizes(batch.rowsAtPosition);
    const auto imposed = batch.imposed.split_with_sizes(batch.rowsAtPosition);
    std::vector<std::vector<LayerStep>> steps;
    for (const int64_t rows : batch.rowsAtPosition) {
        if (rows < state.shared.unmuted.size(0)) {
            state.transformRows([rows](const Tensor& tensor) { return tensor.slice(0, 0, rows); });
        }
        steps.push_back(captioner.step(state, previousWords[steps.size()], imposed[steps.size()], noise));
    }
    const auto byToken = [&](size_t layer, const auto& field) {
        std::vector<Tensor> positions;
        std::ranges::transform(steps, std::back_inserter(positions),
                               [&](const auto& layers) { return std::invoke(field, layers[layer]); });
        return at::cat(positions);
    };

    const size_t layerCount = steps.front().size();
    const auto attention = [](const LayerStep& step) { return step.glance.weights; };
    const Architecture& architecture = captioner.architecture();
    const Tensor namesARegion = batch.namedRegions.amax(1);
    Tensor linguistic = namesARegion.new_zeros({});
    Tensor grounding = linguistic;
    Tensor coverage = linguistic;
    for (size_t layer = 0; layer < layerCount; ++layer) {
        if (architecture.hasController()) {
            linguistic =
                linguistic -
                byToken(layer, &LayerStep::moduleLogits).log_softmax(1).gather(1, batch.modules.unsqueeze(1)).sum();
        }
        if (captioner.attention().coversEvenly) {
            coverage =
                coverage + coverageOf(byToken(layer, attention),
                                      state.shared.readable.index_select(0, batch.photoOfRow), batch.rowsAtPosition);
        }
        if (std::ranges::count(architecture.visualModules(), Module::Object) > 0) {
            const Tensor onNamed = (byToken(layer, attention).select(1, 0) * batch.namedRegions).sum(1);
            grounding = grounding - ((onNamed + 1e-4).log() * namesARegion).sum();
        }
    }
    const Tensor surprisals =
        captioner.output().surprisals(noise.hidden(byToken(layerCount - 1, &LayerStep::output)), batch.words);
    return {surprisals.dot(batch.isReference), surprisals.dot(batch.advantages),
            linguistic / static_cast<double>(layerCount), grounding / static_cast<double>(layerCount),
            coverage / static_cast<double>(layerCount)};
}

} // namespace cnm
