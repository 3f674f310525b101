#include "train/feature_extraction.h"

#include "net/vision/detr.h"
#include "net/vision/region_proposal.h"
#include "net/workers.h"
#include "run/run_lock.h"
#include "train/feature_cache.h"

#include <mutex>

namespace cnm {
namespace {

/// The photos that are wanted and not yet cached.
std::vector<CaptionedImage> pendingPhotos(std::vector<CaptionedImage> images, const FeatureJob& job,
                                          const FeatureOrigin& origin, FeatureReport& report)
{
    const FeatureCache cache(job.cache / splitName(job.split));
    cache.requireOrigin(origin);
    report.cached = cache.size();
    report.absent = std::erase_if(images, [](const CaptionedImage& image) { return image.photo.empty(); });
    if (images.empty()) {
        throw FileError(job.data, "it has no photos for the " + splitName(job.split) + " split");
    }
    images.resize(std::min(images.size(), job.limit));
    std::erase_if(images, [&](const CaptionedImage& image) { return cache.contains(image.id); });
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

FeatureReport extractFeaturesOn(const Compute& compute, const FeatureJob& job, const Monitor& monitor)
{
    std::optional<FeatureCache> known;
    if (!job.boxesFrom.empty()) {
        known = cacheWithBoxes(job.boxesFrom / splitName(job.split));
    }
    const bool mayAnnotate = job.split == Split::Train && !job.detect && !known && job.gridSide == 0;
    DataSet data = readDataSet(job.data, job.split, mayAnnotate ? Boxes::Read : Boxes::Skip);
    FeatureOrigin origin{job.backbone, data.hasBoxes ? "annotated" : Detr::name};
    if (known) {
        origin.boxes = known->origin().boxes;
        std::erase_if(data.images, [&](const CaptionedImage& image) { return !known->contains(image.id); });
    } else if (job.gridSide > 0) {
        origin.boxes = gridName;
        origin.gridSide = job.gridSide;
    }
    const bool detect = !known && origin.boxes == Detr::name;
    const Path folder = job.cache / splitName(job.split);
    const RunLock folderLock(folder);
    FeatureReport report;
    const auto pending = pendingPhotos(std::move(data.images), job, origin, report);
    if (pending.empty()) {
        return report;
    }

    const Workers workers(compute);
    const auto backbone = loadBackbone(job.backbone, TensorFile(job.photos.findWeights(job.backbone)), compute);
    const auto detector =
        detect ? std::make_unique<Detr>(TensorFile(job.photos.findWeights(Detr::name)), compute) : nullptr;
    FeatureCacheWriter writer(folder, origin);
    std::mutex mutex;
    int64_t done = 0;
    workers.run(pending.size(), [&](size_t index) {
        if (monitor.stop.stop_requested()) {
            return;
        }
        const CaptionedImage& image = pending[index];
        PixelSource photo;
        try {
            photo = job.photos.open(image.photo);
        } catch (const FileError& error) {
            const std::scoped_lock lock(mutex);
            monitor.message(error.what());
            ++report.unreadable;
            ++done;
            return;
        }
        const auto objects = [&] {
            if (known) {
                return objectsOf(known->read(image.id));
            }
            return detector ? detector->detect(photo, minCandidateScore) : image.objects;
        };
        const FeatureGrid grid = backbone->see(photo);
        RegionSet regions =
            job.gridSide > 0 ? gridRegions(grid, job.gridSide) : candidateRegions(photo, grid, objects());
        const std::scoped_lock lock(mutex);
        writer.add(image.id, std::move(regions));
        ++report.cached;
        monitor.progress({"Features", ++done, std::ssize(pending)});
    });
    writer.flush();
    if (monitor.stop.stop_requested()) {
        throw Cancelled();
    }
    return report;
}

} // namespace

FeatureReport extractFeatures(const FeatureJob& job, const Monitor& monitor)
{
    return onBestDevice(job.compute, monitor.message,
                        [&](const Compute& compute) { return extractFeaturesOn(compute, job, monitor); });
}

} // namespace cnm
