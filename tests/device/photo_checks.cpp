#include "device/checks.h"

#include "base/files.h"
#include "experiment/recipe_files.h"
#include "features/feature_cache.h"
#include "support/fixtures.h"
#include "train/loop/trainer.h"

namespace cnm::checks {
namespace {

void checkFeatures(const Bench& bench)
{
    const auto featuresOn = [&](ComputeChoice compute, const std::string& folder) {
        const FeatureJob job = bench.featureJob(folder, compute);
        require(extractFeatures(job, {}).cached == madeUpPhotos, "photos are missing");
        const FeatureCache cache(job.cache / "train");
        std::vector<Tensor> wholes;
        for (const CaptionedImage& image : readDataSet(job.data, Split::Train).images) {
            wholes.push_back(cache.read(image.id).features[0].to(at::kFloat));
        }
        return at::stack(wholes);
    };
    const Tensor expected = featuresOn(exactCpu, "features-on-cpu");
    requireNear(((featuresOn(exactGpu, "features") - expected).norm() / expected.norm()).item<double>(), 0, 2e-3,
                "the relative error");
}

void checkTuningRun(const Bench& bench)
{
    const FeatureJob features = bench.featureJob("features", exactGpu);
    extractFeatures(features, {});
    TrainingJob job{features.data,
                    features.cache,
                    bench / "backbone",
                    shippedTagger(),
                    chooseRecipe({testing::fixture("toy/recipe.json"), ""}),
                    exactGpu};
    job.photos = features.photos;
    job.recipe.data.minWordCount = 1;
    job.recipe.training.epochs = 1;
    job.recipe.backboneTuning.epochs = 1;
    trainModel(job, {});
    const std::string name = "features.norm5.bias";
    const Tensor tuned = TensorFile(job.output / modelFileName).tensor("backbone." + name).clone();
    require(!tuned.equal(TensorFile(bench.weights(features.backbone)).tensor(name)), "the backbone did not change");
}

} // namespace

FeatureJob Bench::featureJob(const std::string& folder, ComputeChoice compute) const
{
    const Path table = m_folder / "photos" / "captions.csv";
    if (!std::filesystem::exists(table)) {
        std::string rows = "image,caption,split\n";
        for (size_t photo = 0; photo < madeUpPhotos; ++photo) {
            const std::string name = std::to_string(photo) + ".png";
            writeFileAtomically(table.parent_path() / name, name);
            rows += name + (photo % 2 == 0 ? ",red" : ",blue") + " stripes on a wall,train\n";
        }
        writeFileAtomically(table, rows);
    }
    return {.data = table,
            .cache = m_folder / folder,
            .backbone = "densenet121",
            .compute = compute,
            .photos = {[](const Path& file) { return madeUpPhoto(std::stoi(file.stem())); },
                       [this](const std::string& network) { return weights(network); }}};
}

Checks ofPhotos()
{
    return {{"features", checkFeatures}, {"training with the backbone", checkTuningRun}};
}

} // namespace cnm::checks
