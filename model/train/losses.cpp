#include "train/losses.h"

namespace cnm {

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
    const auto byToken = [&](size_t layer, Tensor LayerStep::* field) {
        std::vector<Tensor> positions;
        std::ranges::transform(steps, std::back_inserter(positions),
                               [&](const auto& layers) { return layers[layer].*field; });
        return at::cat(positions);
    };

    const size_t layerCount = state.layers.size();
    const Tensor namesARegion = batch.namedRegions.amax(1);
    std::vector<Tensor> linguistic;
    std::vector<Tensor> grounding;
    for (size_t layer = 0; layer < layerCount; ++layer) {
        linguistic.push_back(
            -byToken(layer, &LayerStep::moduleLogits).log_softmax(1).gather(1, batch.modules.unsqueeze(1)).sum());
        const Tensor onNamed = (byToken(layer, &LayerStep::attention).select(1, 0) * batch.namedRegions).sum(1);
        grounding.push_back(-((onNamed + 1e-4).log() * namesARegion).sum());
    }
    const Tensor surprisals =
        captioner.output().surprisals(noise.hidden(byToken(layerCount - 1, &LayerStep::output)), batch.words);
    return {surprisals.dot(batch.isReference), surprisals.dot(batch.advantages), at::stack(linguistic).mean(),
            at::stack(grounding).mean()};
}

} // namespace cnm
