#include "features/feature_extraction.h"

#include "base/digest.h"
#include "base/plural.h"
#include "experiment/run_lock.h"
#include "features/cache_precision.h"
#include "features/photo_batches.h"
#include "tensor/workers.h"
#include "vision/photo_encoder.h"

#include <mutex>

namespace cnm::inline features {
namespace {

/// The photos that are wanted, and not yet cached or stale.
std::vector<CaptionedImage> pendingPhotos(const DataSet& data, const FeatureJob& job, const FeatureCache& cache,
                                          const std::set<int64_t>& stale, FeatureReport& report)
{
    std::vector<CaptionedImage> images = data.images;
    report.cached = cache.size() - stale.size();
    report.absent = std::erase_if(images, [](const CaptionedImage& image) { return image.photo.empty(); });
    if (images.empty()) {
        throw FileError(job.data.path, "it has no photos for the " + splitName(job.split) + " split" +
                                           (data.seen.empty() ? "" : ". " + data.seen));
    }
    images.resize(std::min(images.size(), job.limit));
    std::erase_if(images,
                  [&](const CaptionedImage& image) { return cache.contains(image.id) && !stale.contains(image.id); });
    return images;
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
    const FeatureCache cache(folder, &monitor);
    cache.requireOrigin(origin);
    std::set<int64_t> stale;
    for (const CaptionedImage& image : data.images) {
        if (cache.isStale(image, data.hasBoxes)) {
            stale.insert(image.id);
        }
    }
    FeatureReport report;
    const auto pending = pendingPhotos(data, job, cache, stale, report);
    if (pending.empty() && stale.empty() && job.compute.precision == PrecisionChoice::Auto) {
        return report;
    }
    const Workers workers(chosen);
    const Compute compute =
        inPrecisionOfCache(chosen, job, pending.empty() ? std::nullopt : sampleOfCache(job, cache, data), monitor);
    origin.precision = compute.precision();
    if (!stale.empty()) {
        monitor.message("Photos or boxes have changed, so features are made again for " +
                        counted(stale.size(), "image"));
        cache.remove(stale);
    }
    if (pending.empty()) {
        return report;
    }

    PhotoEncoder encoder(compute);
    encoder.loadBackbone(job.backbone, job.photos.findWeights);
    if (detect) {
        encoder.loadDetector(origin.boxes, job.photos.findWeights);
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
        std::vector<EncodedPhoto> encodedPhotos = encoder.encodeAll(photos);
        for (size_t photo = 0; photo < photos.size() && !detect; ++photo) {
            const CaptionedImage& image = pending[indices[photo]];
            encodedPhotos[photo].objects = known ? objectsOf(known->read(image.id)) : image.objects;
        }
        std::vector<RegionSet> regions = candidatesOfAll(encodedPhotos, photos, job.gridSide);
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
