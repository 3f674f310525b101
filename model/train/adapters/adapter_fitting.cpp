#include "train/adapters/adapter_fitting.h"

#include "base/hash.h"
#include "base/resources.h"
#include "data/photo_files.h"
#include "features/photo_batches.h"
#include "spec/catalogue.h"
#include "train/adapters/adapter_trial.h"
#include "train/adapters/ridge.h"
#include "train/loop/starting_model.h"
#include "train/loop/training_step.h"

#include <mutex>

namespace cnm::inline train {
namespace {

constexpr size_t boxesPerPhoto = 10;
constexpr ptrdiff_t mostHeldOut = 100;

/// A regression for each of the adapter's maps.
class Regressions {
public:
    /// Both are [regions, channels], with the whole picture first. Any thread may call this.
    void add(const Tensor& inputs, const Tensor& targets)
    {
        const std::scoped_lock lock(m_mutex);
        m_ridges[0].add(inputs.slice(0, 0, 1), targets.slice(0, 0, 1));
        m_ridges[1].add(inputs.slice(0, 1), targets.slice(0, 1));
        ++m_photos;
    }

    [[nodiscard]] size_t photos() const { return m_photos; }

    void solveInto(const Adapter& adapter)
    {
        const NamedTensors& tensors = adapter.parameters();
        for (size_t map = 0; map < m_ridges.size(); ++map) {
            const LinearFit fit = m_ridges.at(map).solve();
            const std::string name = Adapter::mapNames.at(map);
            tensors.at(Adapter::meanName).chunk(2)[map].copy_(fit.mean);
            tensors.at(Adapter::scaleName).chunk(2)[map].copy_(fit.scale);
            tensors.at(name + ".weight").copy_(fit.weight);
            tensors.at(name + ".bias").copy_(fit.bias);
        }
    }

    static void requireEnough(size_t photos, const Path& source)
    {
        if (photos < fewestFittingPhotos) {
            throw FileError(source, c10::str("it has ", photos, " usable photos, and an adapter needs at least ",
                                             fewestFittingPhotos, ", better ", advisedFittingPhotos));
        }
    }

private:
    std::mutex m_mutex;
    std::array<Ridge, Adapter::mapNames.size()> m_ridges;
    std::atomic<size_t> m_photos = 0;
};

/// Boxes of all sizes stand in for objects, since the detector would take three times as long as both backbones.
std::vector<Region> randomRegions(uint64_t seed)
{
    const auto uniform = [&] {
        seed = mixBits(seed);
        return static_cast<float>(seed >> 40) * 0x1p-24F;
    };
    std::vector<Region> regions{wholePicture()};
    while (regions.size() <= boxesPerPhoto) {
        const float side = 0.1F + (0.7F * uniform());
        const float width = std::min(1.0F, side * (0.6F + (0.8F * uniform())));
        const float height = std::min(1.0F, side * (0.6F + (0.8F * uniform())));
        regions.push_back({{(1 - width) * uniform(), (1 - height) * uniform(), width, height}});
    }
    return regions;
}

/// The regions that two backbones share: backgrounds come last, and each backbone has its own.
int64_t sharedRegions(const RegionSet& one, const RegionSet& other)
{
    return std::ranges::mismatch(one.regions, other.regions).in1 - one.regions.begin();
}

/// Not Cancelled, which promises that the same command continues from there.
void stopIfAsked(const Monitor& monitor)
{
    if (monitor.stop.stop_requested()) {
        throw Error("stopped, and no adapter was saved");
    }
}

Recipe recipeOfFitting(const Model& model)
{
    return {.model = model.settings,
            .data = {.minWordCount = INT_MAX, .captionShareWithoutFeatures = 0},
            .edits = {0, 0, 0.05, 0.1},
            .training = {.imagesPerBatch = 64, .learningRate = 3e-4, .weightDecay = 0, .muon = false, .dropout = 0}};
}

void trainOnCaptions(const Adapter& adapter, const Classifier& classifier, const Model& model, const TrainingSet& set,
                     int epochs, const Workers& workers, const Monitor& monitor)
{
    const Recipe recipe = recipeOfFitting(model);
    const TrainingSettings& settings = recipe.training;
    const auto stage = stageThrough(
        [&](const Model&, const std::vector<Sample>&, const Tensor& cached) { return adapter(cached, classifier); },
        {"adapter", epochs, settings.imagesPerBatch, settings.learningRate}, set, recipe);
    Optimiser optimiser(adapter.parameters(), settings);
    const int64_t stepsPerEpoch = (std::ssize(set.images) + settings.imagesPerBatch - 1) / settings.imagesPerBatch;
    const int64_t steps = epochs * stepsPerEpoch;
    BatchLimit imagesPerPass(settings.imagesPerPass);
    std::vector<Sample> samples;
    for (int64_t step = 0; step < steps; ++step) {
        if (step % stepsPerEpoch == 0) {
            samples = stage->samplesOf(static_cast<int>(step / stepsPerEpoch));
        }
        const auto boundary = [&](int64_t part) {
            return samples.begin() + (std::ssize(samples) * part / stepsPerEpoch);
        };
        const double rate = settings.learningRate * static_cast<double>(steps - step) / static_cast<double>(steps);
        trainingStep(model, optimiser,
                     {stage.get(), {boundary(step % stepsPerEpoch), boundary((step % stepsPerEpoch) + 1)}, step, rate},
                     settings, workers, imagesPerPass);
        monitor.progress({"Training the adapter", step + 1, steps});
        stopIfAsked(monitor);
    }
}

void forEachBatch(const std::vector<Path>& files, const std::string& task, const PhotoFitJob& job,
                  const Workers& workers, const Monitor& monitor, const PhotoWork::Use& use)
{
    const auto open = [&](size_t index) { return job.photos.open(files[index]); };
    forEachBatchOfPhotos({task, files.size(), open, use}, workers, monitor);
    stopIfAsked(monitor);
}

FittedAdapter fitOnPhotosOn(const Compute& compute, const PhotoFitJob& job, const Monitor& monitor)
{
    job.photos.require();
    std::vector<Path> files = photosUnder(job.folder);
    Regressions::requireEnough(files.size(), job.folder);
    std::ranges::sort(files, {}, [](const Path& file) { return mixBits(checksum(file.filename().native())); });
    files.resize(std::min(files.size(), job.limit));
    const auto heldOutCount = job.inUse.empty() ? 0 : std::min<ptrdiff_t>(std::ssize(files) / 5, mostHeldOut);
    const std::vector<Path> heldOut(files.begin(), files.begin() + heldOutCount);
    files.erase(files.begin(), files.begin() + heldOutCount);

    const Workers workers(compute);
    const Model model = Model::read(TensorFile(job.model), compute.device);
    const std::string& targetName = model.input.backbone;
    PhotoEncoder own(compute);
    PhotoEncoder target(compute);
    own.loadBackbone(job.backbone, job.photos.findWeights);
    target.loadBackbone(targetName, job.photos.findWeights);
    Regressions regressions;
    forEachBatch(files, "Fitting", job, workers, monitor, [&](auto indices, auto photos) {
        const std::vector<EncodedPhoto> inputs = own.encodeAll(photos);
        const std::vector<EncodedPhoto> targets = target.encodeAll(photos);
        for (size_t photo = 0; const size_t index : indices) {
            const auto regions = randomRegions(index);
            regressions.add(featuresOf(inputs[photo].grid, regions), featuresOf(targets[photo].grid, regions));
            ++photo;
        }
    });
    Regressions::requireEnough(regressions.photos() + heldOut.size(), job.folder);
    const Adapter adapter({job.backbone, targetName}, Parameters(0, at::kCPU));
    regressions.solveInto(adapter);
    FittedAdapter fitted{regressions.photos(), [adapter](const Path& file) { adapter.save(file); }};
    if (job.inUse.empty()) {
        return fitted;
    }

    const Adapter inUse = Adapter::read(TensorFile(job.inUse), at::kCPU);
    target.loadDetector(model.input.detector, job.photos.findWeights);
    const AdapterTrial trial({model, target, own}, adapter, inUse);
    const auto tryOn = [&](const std::vector<Path>& photos, const std::string& task) {
        std::vector<std::array<double, 2>> likelihoods(photos.size());
        forEachBatch(photos, task, job, workers, monitor, [&](auto indices, auto pixels) {
            for (size_t photo = 0; const size_t index : indices) {
                likelihoods[index] = trial.likelihoodsOn(pixels[photo++]);
            }
        });
        std::erase(likelihoods, std::array<double, 2>());
        return AdapterTrial::resultOf(likelihoods);
    };
    fitted.onHeldOut = tryOn(heldOut, "Measuring");
    fitted.onExamples = tryOn(photosUnder(resourceFolder() / "examples"), "Measuring on the examples");
    return fitted;
}

FittedAdapter fitOnCaptionsOn(const Compute& compute, const CaptionFitJob& job, const Monitor& monitor)
{
    const Workers workers(compute);
    const Model model = Model::read(TensorFile(job.model), compute.device);
    FeatureCache own = FeatureCache::require(job.features / splitName(Split::Train));
    const FeatureCache target = FeatureCache::require(job.targetFeatures / splitName(Split::Train));
    requireReadable(model, target);
    const std::string backbone = own.origin().backbone;
    if (!isBackbone(backbone) || own.origin().boxes != target.origin().boxes ||
        own.origin().gridSide != target.origin().gridSide) {
        throw FileError(own.folder(), "it must be made with cnm features --boxes-from " + job.targetFeatures.string());
    }
    Classifier classifier;
    if (job.starter) {
        job.photos.require();
        classifier = classifierOf(backbone, TensorFile(job.photos.findWeights(backbone)));
    }

    DataSet data = readDataSet(job.data, Split::Train, Boxes::Skip);
    std::erase_if(data.images,
                  [&](const auto& image) { return !own.contains(image.id) || !target.contains(image.id); });
    own.requireFresh(data);
    target.requireFresh(data);
    const Adapter adapter({job.starter ? "" : backbone, model.input.backbone}, Parameters(0, compute.device));
    Regressions regressions;
    for (const CaptionedImage& image : data.images) {
        const RegionSet from = own.read(image.id);
        const RegionSet to = target.read(image.id);
        const int64_t shared = sharedRegions(from, to);
        regressions.add(adapter.inputsOf(from.features.slice(0, 0, shared), classifier),
                        to.features.slice(0, 0, shared));
        monitor.progress({"Fitting", static_cast<int64_t>(regressions.photos()), std::ssize(data.images)});
        stopIfAsked(monitor);
    }
    Regressions::requireEnough(regressions.photos(), own.folder());
    regressions.solveInto(adapter);
    if (job.epochs > 0) {
        const TrainingSet set = makeTrainingSet(std::move(data), std::move(own), model.vocabulary,
                                                Tagger::load(job.tagger), recipeOfFitting(model), workers);
        trainOnCaptions(adapter, classifier, model, set, job.epochs, workers, monitor);
    }
    return {regressions.photos(), [adapter](const Path& file) { adapter.save(file); }};
}

} // namespace

FittedAdapter fitOnPhotos(const PhotoFitJob& job, const Monitor& monitor)
{
    return onBestDevice(job.compute, monitor.message,
                        [&](const Compute& compute) { return fitOnPhotosOn(compute, job, monitor); });
}

FittedAdapter fitOnCaptions(const CaptionFitJob& job, const Monitor& monitor)
{
    return onBestDevice(job.compute, monitor.message,
                        [&](const Compute& compute) { return fitOnCaptionsOn(compute, job, monitor); });
}

} // namespace cnm::inline train
