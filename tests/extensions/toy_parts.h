#pragma once

#include "captioner/decoder.h"
#include "captioner/modules/visual_module.h"
#include "vision/detectors/detector.h"

/// One of each kind of part, as its new file would have it.
namespace cnm::testing {

/// Sets each region against the whole picture.
inline VisualModule reasonModule(const ModuleSetup& setup)
{
    const Dense layer(setup.parameters, "reason", setup.regionWidth, setup.architecture.moduleWidth);
    return [=](const ModuleInput& input) {
        const Tensor regions = input.packing.unpack(input.regions);
        return ModuleOutput{layer(input.packing.pack(regions - regions.slice(1, 0, 1)))};
    };
}

/// A plain recurrent network that attends over the detector's regions.
inline Decoder elmanDecoder(const DecoderSetup& setup)
{
    struct Run : DecoderRun {
        std::vector<LayerStep> step(const Tensor& word, const StepContext& context, const Dropout& /*dropout*/) override
        {
            const AttentionOutput attended =
                attentionStep({.state = hidden, .photoOfRow = context.photoOfRow, .pointed = context.pointed});
            hidden = recurrence(at::cat({word, hidden, attended.vectors.squeeze(1)}, 1)).tanh();
            return {{.attended = attended, .output = hidden}};
        }
        void transformRows(const RowTransform& transform) override { hidden = transform(hidden); }

        Dense recurrence;
        AttentionStep attentionStep;
        Tensor hidden;
    };
    const int64_t width = setup.architecture.hiddenWidth;
    const Dense recurrence(setup.parameters, "elman", (2 * width) + setup.regionWidth, width);
    const SharedAttention attention = makeAttention(
        setup.attention, {&setup.parameters, "elman.attention", {"regions"}, setup.regionWidth, 0, setup.architecture});
    return [=](const DecoderInput& input) {
        auto run = std::make_unique<Run>();
        run->recurrence = recurrence;
        run->attentionStep = attention->begin(input.memory);
        run->hidden = input.memory.vectors.new_zeros({input.context.photoOfRow.size(0), width});
        return run;
    };
}

/// Finds this label in the left half of every photo.
template <char Letter>
std::unique_ptr<Detector> loadHalfDetector(const DetectorSetup& /*setup*/)
{
    struct Halves : Detector {
        [[nodiscard]] std::vector<std::vector<Region>> detectAll(std::span<const PixelSource> photos,
                                                                 float /*minScore*/) const override
        {
            return {photos.size(), {Region{{0, 0, 0.5F, 1}, {Letter}}}};
        }
    };
    return std::make_unique<Halves>();
}

} // namespace cnm::testing
