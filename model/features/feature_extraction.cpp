#include "features/feature_extraction.h"

#include "base/digest.h"
#include "base/plural.h"
#include "experiment/run_lock.h"
#include "features/feature_cache.h"
#include "features/photo_batches.h"
#include "tensor/workers.h"
#include "vision/photo_encoder.h"

#include <mutex>

namespace cnm::inline features {
namespace {

/// The photos that are wanted and not yet cached.
std::vector<CaptionedImage> pendingPhotos(std::vector<CaptionedImage> images, const FeatureJob& job,
                                          const FeatureCache& cache, FeatureReport& report)
{
    report.cached = cache.size();
    report.absent = std::erase_if(images, [](const CaptionedImage& image) { return image.photo.empty(); });
    if (images.empty()) {
        throw FileError(job.data.path, "it has no photos for the " + splitName(job.split) + " split");
    }
    images.resize(std::min(images.size(), job.limit));
    std::erase_if(images, [&](const CaptionedImage& image) { return cache.contains(image.id); });
    return images;
}

FileError otherPrecision(const FeatureJob& job, const std::string& held, const Compute& compute)
{
    return {job.cache, "it holds features computed in " + held + ", which must not be mixed with those in " +
                           compute.precision() +
                           ", so choose another folder, or the device and the --precision that made them"};
}

/// A cache keeps the precision that it began with, also on another processor or after a GPU has failed.
Compute inPrecisionOfCache(const Compute& compute, const FeatureJob& job, const Monitor& monitor)
{
    const std::string held = noteOfCache(job.cache, "precision");
    if (held.empty() || held == compute.precision()) {
        return compute;
    }
    const auto same = job.compute.precision == PrecisionChoice::Auto ? withPrecision(compute, held) : std::nullopt;
    if (!same) {
        throw otherPrecision(job, held, compute);
    }
    monitor.message("Computing in " + held + ", like the rest of " + job.cache.string());
    return *same;
}

/// Within the rounding of float16, in which they are stored. Another precision differs by several times as much.
bool areSameFeatures(const RegionSet& one, const RegionSet& other)
{
    constexpr float tolerance = 2e-3F;
    const auto isSame = [](const Region& region, const Region& again) {
        return std::abs(region.score - again.score) < tolerance;
    };
    if (!std::ranges::equal(one.regions, other.regions, isSame)) {
        return false;
    }
    const Tensor features = one.features.to(at::kFloat);
    return (features - other.features.to(at::kCPU, at::kFloat)).norm().item<float>() <
           tolerance * features.norm().item<float>();
}

/// Without the features whose photos have changed.
FeatureCache freshCache(const Path& folder, const DataSet& data, const FeatureOrigin& origin, const Monitor& monitor)
{
    FeatureCache cache(folder, &monitor);
    cache.requireOrigin(origin);
    const size_t stale = cache.removeStale(data);
    if (stale == 0) {
        return cache;
    }
    monitor.message("Photos or boxes have changed, so features are made again for " + counted(stale, "image"));
    return FeatureCache(folder);
}

FeatureCache cacheWithBoxes(const Path& folder)
{
    FeatureCache cache = FeatureCache::require(folder);
    if (cache.origin().boxes == importedName || cache.origin().boxes == gridName) {
        throw FileError(folder, "it holds " + cache.origin().boxes + " features, which have no boxes to take");
    }
    return cache;
}

std::vector<Region> objectsOf(RegionSet photo)
{
    std::erase_if(photo.regions, [](const Region& region) { return region.kind != RegionKind::Detected; });
    return photo.regions;
}

FeatureReport extractFeaturesOn(const Compute& chosen, const FeatureJob& job, const Monitor& monitor)
{
    std::optional<FeatureCache> known;
    if (!job.boxesFrom.empty()) {
        known = cacheWithBoxes(job.boxesFrom / splitName(job.split));
    }
    const bool mayAnnotate =
        job.split == Split::Train && !job.detect && job.detector.empty() && !known && job.gridSide == 0;
    DataSet data = readDataSet(job.data, job.split, mayAnnotate ? Boxes::Read : Boxes::Skip);
    if (job.split != Split::Dev) { // Which is carved from the same captions as the training split.
        std::ranges::for_each(data.notes, monitor.message);
    }
    FeatureOrigin origin{job.backbone, data.hasBoxes ? "annotated" : detectorOrDefault(job.detector).name};
    if (known) {
        known->requireFresh(data);
        origin.boxes = known->origin().boxes;
        std::erase_if(data.images, [&](const CaptionedImage& image) { return !known->contains(image.id); });
    } else if (job.gridSide > 0) {
        origin.boxes = gridName;
        origin.gridSide = job.gridSide;
    }
    const bool detect = !known && isDetector(origin.boxes);
    const Path folder = job.cache / splitName(job.split);
    const RunLock folderLock(folder);
    const FeatureCache cache = freshCache(folder, data, origin, monitor);
    FeatureReport report;
    const auto pending = pendingPhotos(data.images, job, cache, report);
    if (pending.empty() && job.compute.precision == PrecisionChoice::Auto) {
        return report;
    }
    const Compute compute = inPrecisionOfCache(chosen, job, monitor);
    origin.precision = compute.precision();
    if (pending.empty()) {
        return report;
    }

    const Workers workers(compute);
    PhotoEncoder encoder(compute);
    encoder.loadBackbone(job.backbone, job.photos.findWeights);
    if (detect) {
        encoder.loadDetector(origin.boxes, job.photos.findWeights);
    }
    const auto regionsOf = [&](const std::vector<CaptionedImage>& images, std::span<const size_t> indices,
                               std::span<const PixelSource> photos) {
        std::vector<EncodedPhoto> encodedPhotos = encoder.encodeAll(photos);
        for (size_t photo = 0; photo < photos.size() && !detect; ++photo) {
            const CaptionedImage& image = images[indices[photo]];
            encodedPhotos[photo].objects = known ? objectsOf(known->read(image.id)) : image.objects;
        }
        return candidatesOfAll(encodedPhotos, photos, job.gridSide);
    };
    // An older cache does not say its precision, so one of its photos is computed again to see.
    const auto sample = std::ranges::find_if(
        data.images, [&](const auto& image) { return !image.photo.empty() && cache.contains(image.id); });
    if (cache.origin().precision.empty() && sample != data.images.end()) {
        const RegionSet again =
            regionsOf({*sample}, std::array{size_t{0}}, std::array{job.photos.open(sample->photo)}).front();
        if (!areSameFeatures(cache.read(sample->id), again)) {
            throw otherPrecision(job, "another precision", compute);
        }
    }

    FeatureCacheWriter writer(folder, origin);
    std::mutex mutex;
    std::vector<SourceDigests> marks(pending.size());
    const auto open = [&](size_t index) {
        const CaptionedImage& image = pending[index];
        marks[index] = {stampOfFile(image.photo), digestOfFile(image.photo),
                        data.hasBoxes ? digestOfBoxes(image.objects) : 0};
        return job.photos.open(image.photo);
    };
    const auto extract = [&](std::span<const size_t> indices, std::span<const PixelSource> photos) {
        std::vector<RegionSet> regions = regionsOf(pending, indices, photos);
        const std::scoped_lock lock(mutex);
        for (size_t photo = 0; const size_t index : indices) {
            writer.add(pending[index].id, std::move(regions[photo++]), marks[index]);
            ++report.cached;
        }
    };
    report.unreadable = forEachBatchOfPhotos({"Features", pending.size(), open, extract}, workers, monitor);
    writer.flush();
    throwIfStopped(monitor.stop);
    return report;
}

} // namespace

std::vector<std::string> detectorNames()
{
    std::vector<std::string> names;
    std::ranges::transform(detectorTypes(), std::back_inserter(names), &DetectorType::name);
    return names;
}

std::string backboneOfCache(const Path& cache)
{
    const std::string held = noteOfCache(cache, "backbone");
    return isBackbone(held) ? held : defaultBackbone;
}

FeatureReport extractFeatures(const FeatureJob& job, const Monitor& monitor)
{
    return onBestDevice(job.compute, monitor.message,
                        [&](const Compute& compute) { return extractFeaturesOn(compute, job, monitor); });
}

} // namespace cnm::inline features
