#include "train/adapters/adapter_fitting.h"

#include "base/hash.h"
#include "base/resources.h"
#include "data/held_out.h"
#include "data/photo_files.h"
#include "features/photo_batches.h"
#include "spec/catalogue.h"
#include "train/adapters/adapter_training.h"
#include "train/adapters/adapter_trial.h"
#include "train/loop/starting_model.h"

#include <mutex>
#include <numeric>

namespace cnm::inline train {
namespace {

constexpr ptrdiff_t mostHeldOut = 100;

void requireEnoughPhotos(size_t photos, const Path& source)
{
    if (photos < fewestFittingPhotos) {
        throw FileError(source, c10::str("it has ", photos, " usable photos, and an adapter needs at least ",
                                         fewestFittingPhotos, ", better ", advisedFittingPhotos));
    }
}

FittedAdapter finishedFit(const Adapter& adapter, size_t photos, const FitCheckpoint& checkpoint)
{
    const auto save = [adapter, checkpoint](const Path& file) {
        adapter.save(file);
        checkpoint.remove();
    };
    return {photos, save};
}

void forEachBatch(const std::vector<Path>& files, const std::string& task, const PhotoFitJob& job,
                  const Workers& workers, const Monitor& monitor, const PhotoWork::Use& use)
{
    const auto open = [&](size_t index) { return job.photos.open(files[index]); };
    forEachBatchOfPhotos({task, files.size(), open, use}, workers, monitor);
}

struct EncoderPair {
    const PhotoEncoder& own;
    const PhotoEncoder& target;
};

/// Adds the photos that are missing to the caches "own" and "target" in `folder`, under their places in `files`.
void cachePhotos(const Path& folder, const std::vector<Path>& files, EncoderPair encoders, const Model& model,
                 const PhotoFitJob& job, const Workers& workers, const Monitor& monitor)
{
    const std::array folders{folder / "own", folder / "target"};
    const std::array caches{FeatureCache(folders[0], &monitor), FeatureCache(folders[1], &monitor)};
    std::vector<int64_t> numbers;
    std::vector<Path> pending;
    for (int64_t number = 0; number < std::ssize(files); ++number) {
        if (!caches[0].contains(number) || !caches[1].contains(number)) {
            numbers.push_back(number);
            pending.push_back(files[number]);
        }
    }
    if (pending.size() < files.size()) {
        monitor.message(c10::str("Resuming after ", files.size() - pending.size(), " of ", files.size(), " photos"));
    }
    const int side = model.input.gridSide;
    const std::string boxes = side > 0 ? gridName : model.input.detector;
    FeatureCacheWriter own(folders[0], {job.backbone, boxes, false, side});
    FeatureCacheWriter target(folders[1], {model.input.backbone, boxes, false, side});
    std::mutex writing;
    forEachBatch(pending, "Reading the photos", job, workers, monitor, [&](auto indices, auto photos) {
        const std::vector<EncodedPhoto> inputs = encoders.own.encodeAll(photos);
        const std::vector<RegionSet> targets = candidatesOfAll(encoders.target.encodeAll(photos), photos, side);
        const std::scoped_lock lock(writing);
        for (size_t photo = 0; const size_t index : indices) {
            const RegionSet& wanted = targets[photo];
            const Tensor features = featuresOf(inputs[photo++].grid, wanted.regions).to(at::kHalf);
            own.add(numbers[index], {wanted.regions, features, wanted.colours});
            target.add(numbers[index], wanted);
        }
    });
    own.flush();
    target.flush();
    throwIfStopped(monitor.stop);
}

FittedAdapter fitOnPhotosOn(const Compute& compute, const PhotoFitJob& job, const Monitor& monitor)
{
    job.photos.require();
    std::vector<Path> files = photosUnder(job.folder);
    requireEnoughPhotos(files.size(), job.folder);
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
    target.loadDetector(model.input.detector, job.photos.findWeights);
    Digest terms = Digest().add(compute.precision()).add(digestOfFile(job.model));
    std::ranges::for_each(files, [&](const Path& file) { terms.add(file.filename().native()).add(stampOfFile(file)); });
    FitCheckpoint checkpoint(job.backbone + "-to-" + targetName, terms);
    cachePhotos(checkpoint.folder(), files, {own, target}, model, job, workers, monitor);
    const FeatureCache features(checkpoint.folder() / "own");
    const FeatureCache targets(checkpoint.folder() / "target");
    std::vector<int64_t> numbers(files.size());
    std::iota(numbers.begin(), numbers.end(), 0);
    std::erase_if(numbers, [&](int64_t number) { return !features.contains(number) || !targets.contains(number); });
    requireEnoughPhotos(numbers.size() + heldOut.size(), job.folder);
    const Adapter adapter({job.backbone, targetName}, Parameters(0, compute.device));
    trainAdapter(adapter, {model, features, targets, {}, numbers, usualFittingEpochs}, checkpoint, workers, monitor);
    FittedAdapter fitted = finishedFit(adapter, numbers.size(), checkpoint);
    if (job.inUse.empty()) {
        return fitted;
    }

    const Adapter inUse = Adapter::read(TensorFile(job.inUse), compute.device);
    const AdapterTrial trial({model, target, own}, adapter, inUse);
    const auto tryOn = [&](const std::vector<Path>& photos, const std::string& task) {
        std::vector<std::array<double, 2>> likelihoods(photos.size());
        forEachBatch(photos, task, job, workers, monitor, [&](auto indices, auto pixels) {
            for (size_t photo = 0; const size_t index : indices) {
                likelihoods[index] = trial.likelihoodsOn(pixels[photo++]);
            }
        });
        throwIfStopped(monitor.stop);
        std::erase(likelihoods, std::array<double, 2>());
        return AdapterTrial::resultOf(likelihoods);
    };
    fitted.onHeldOut = tryOn(heldOut, "Measuring");
    fitted.onExamples = tryOn(photosUnder(resourceFolder() / "examples"), "Measuring on the examples");
    return fitted;
}

FittedAdapter fitOnCachesOn(const Compute& compute, const CacheFitJob& job, const Monitor& monitor)
{
    const Workers workers(compute);
    const Model model = Model::read(TensorFile(job.model), compute.device);
    const FeatureCache own = FeatureCache::require(job.features / splitName(Split::Train));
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

    DataSet data = readDataSet(splitAsCache(job.data, job.features), Split::Train, Boxes::Skip);
    std::erase_if(data.images,
                  [&](const auto& image) { return !own.contains(image.id) || !target.contains(image.id); });
    own.requireFresh(data);
    target.requireFresh(data);
    const Adapter adapter({job.starter ? "" : backbone, model.input.backbone}, Parameters(0, compute.device));
    FitCheckpoint checkpoint((job.starter ? "starter" : backbone) + "-to-" + model.input.backbone + "-on-caches",
                             Digest()
                                 .add(backbone)
                                 .add(data.digest())
                                 .add(own.digestFor(data))
                                 .add(target.digestFor(data))
                                 .add(digestOfFile(job.model))
                                 .add(job.epochs));
    std::vector<int64_t> ids;
    std::ranges::transform(data.images, std::back_inserter(ids), &CaptionedImage::id);
    requireEnoughPhotos(ids.size(), own.folder());
    trainAdapter(adapter, {model, own, target, classifier, ids, job.epochs}, checkpoint, workers, monitor);
    return finishedFit(adapter, ids.size(), checkpoint);
}

} // namespace

FittedAdapter fitOnPhotos(const PhotoFitJob& job, const Monitor& monitor)
{
    return onBestDevice(job.compute, monitor.message,
                        [&](const Compute& compute) { return fitOnPhotosOn(compute, job, monitor); });
}

FittedAdapter fitOnCaches(const CacheFitJob& job, const Monitor& monitor)
{
    return onBestDevice(job.compute, monitor.message,
                        [&](const Compute& compute) { return fitOnCachesOn(compute, job, monitor); });
}

} // namespace cnm::inline train
