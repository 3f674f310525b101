// Times training steps, and saves the model and the same batches for training_peer.py to time in plain PyTorch.

#include "base/resources.h"
#include "experiment/recipe_files.h"
#include "train/loop/starting_model.h"
#include "train/loop/training_step.h"

#include <chrono>
#include <iostream>

namespace {

using namespace cnm;
using Clock = std::chrono::steady_clock;

constexpr int64_t warmUpSteps = 3;
constexpr int64_t timedSteps = 20;

void addBatch(const Batch& batch, int64_t step, NamedTensors& tensors)
{
    const RegionBatch& photos = batch.photos;
    for (const auto& [name, tensor] : NamedTensors{{"features", photos.features},
                                                   {"colours", photos.colours},
                                                   {"boxes", photos.boxes},
                                                   {"classes", photos.classes},
                                                   {"kinds", photos.kinds},
                                                   {"visible", photos.visible},
                                                   {"stand_in", photos.standIn},
                                                   {"photo_of_row", batch.photoOfRow},
                                                   {"unmuted", batch.unmuted},
                                                   {"rows_at_position", toTensor(batch.rowsAtPosition)},
                                                   {"previous_words", batch.previousWords},
                                                   {"words", batch.words},
                                                   {"modules", batch.modules},
                                                   {"imposed", batch.imposed},
                                                   {"named_regions", batch.namedRegions}}) {
        tensors[c10::str("batch.", step, ".", name)] = tensor;
    }
}

void run(const Path& data, const Path& features, const Path& forPeer)
{
    const Compute compute = openCompute({DeviceChoice::Cpu, PrecisionChoice::Float32});
    std::cout << "Running on the " << compute.description() << '\n';
    const Workers workers(compute);
    const Recipe recipe = chooseRecipe({laptopRecipeName});
    const TrainingSet set = makeTrainingSet(readDataSet(data, Split::Train), FeatureCache::require(features / "train"),
                                            Vocabulary(), Tagger::load(shippedTagger()), recipe, workers);
    const Model model = newModel(recipe, set, compute.device);
    BatchLimit imagesPerPass(recipe.training.imagesPerPass);
    const auto stage = crossEntropyStage(set, recipe);
    const std::vector<Sample> samples = stage->samplesOf(0);
    const int64_t size = std::min<int64_t>(recipe.training.imagesPerBatch, std::ssize(samples));
    const auto samplesOf = [&](int64_t step) {
        return std::span(samples).subspan(step % (std::ssize(samples) / size) * size, size);
    };

    Optimiser optimiser(model.captioner.parameters(), recipe.training);
    Clock::time_point start;
    double words = 0;
    for (int64_t step = 0; step < warmUpSteps + timedSteps; ++step) {
        if (step == warmUpSteps) {
            start = Clock::now();
            words = 0;
        }
        words += trainingStep(model, optimiser, {stage.get(), samplesOf(step), step, recipe.training.learningRate},
                              recipe.training, workers, imagesPerPass)
                     .tokens;
    }
    std::cout << "CNM Studio: " << std::lround(words / std::chrono::duration<double>(Clock::now() - start).count())
              << " words a second\n";

    NamedTensors tensors = model.captioner.parameters();
    for (int64_t step = 0; step < warmUpSteps + timedSteps; ++step) {
        addBatch(makeBatch(samplesOf(step), set, {recipe.edits, static_cast<uint64_t>(step)}), step, tensors);
    }
    const Losses losses = computeLosses(model.captioner, makeBatch(samplesOf(0), set, {recipe.edits}), {});
    tensors["first_losses"] = at::stack({losses.language, losses.linguistic, losses.grounding});
    writeTensorFile(forPeer, tensors,
                    {{"recipe", trainingIdentity(recipe)},
                     {"warm_up_steps", std::to_string(warmUpSteps)},
                     {"timed_steps", std::to_string(timedSteps)}});
}

} // namespace

int main(int argc, char** argv)
{
    if (argc != 4) {
        std::cerr << "Usage: cnm-bench-training DATA FEATURES FILE_FOR_THE_PEER\n";
        return 2;
    }
    try {
        run(argv[1], argv[2], argv[3]);
    } catch (const std::exception& error) {
        std::cerr << firstLine(error) << '\n';
        return 1;
    }
    return 0;
}
