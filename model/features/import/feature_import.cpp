#include "features/import/feature_import.h"

#include "base/limits.h"
#include "experiment/run_lock.h"
#include "features/feature_cache.h"
#include "features/import/feature_source.h"
#include "vision/regions/colour_grid.h"

namespace cnm::inline features {
namespace {

constexpr int64_t maxRegions = limits::importedRegions;

using Sources = std::vector<std::unique_ptr<FeatureSource>>;

Sources openAll(const std::vector<Path>& paths, const Monitor& monitor)
{
    Sources sources;
    for (const Path& path : paths) {
        sources.push_back(std::filesystem::is_directory(path) ? openArrayFolder(path) : openBottomUpTsv(path, monitor));
    }
    return sources;
}

const FeatureSource* sourceOf(const Sources& sources, int64_t id)
{
    const auto found = std::ranges::find_if(sources, [id](const auto& source) { return source->contains(id); });
    return found == sources.end() ? nullptr : found->get();
}

/// `width` is that of the features so far, or 0.
ImportedRegions readChecked(const FeatureSource& source, int64_t id, int64_t& width)
{
    ImportedRegions foreign = source.read(id);
    if (foreign.features.size(0) > maxRegions) {
        throw FileError(foreign.place, c10::str("it has more regions than the limit of ", maxRegions));
    }
    if (width > 0 && foreign.features.size(1) != width) {
        throw FileError(foreign.place,
                        c10::str("its features are ", foreign.features.size(1), " wide, and the others ", width));
    }
    if (!foreign.features.to(at::kHalf).isfinite().all().item<bool>() ||
        (foreign.corners.defined() && !foreign.corners.isfinite().all().item<bool>())) {
        throw FileError(foreign.place, "it holds a value that is not a number, or is beyond the limit of 65504");
    }
    width = foreign.features.size(1);
    return foreign;
}

/// Regions without saved boxes get empty ones, so that nothing is drawn that is not known.
void appendRegions(const ImportedRegions& foreign, const CaptionedImage& image, std::vector<Region>& regions)
{
    const Tensor corners = foreign.corners.defined() ? foreign.corners : at::zeros({foreign.features.size(0), 4});
    // Where nobody gives the photo's size, the boxes' reach is the best guess.
    const auto side = [&](float saved, float annotated, int64_t column) {
        const float known = saved > 0 ? saved : annotated;
        return known > 0 ? known : std::max(1.0F, corners.select(1, column).max().item<float>());
    };
    const float width = side(foreign.width, image.width, 2);
    const float height = side(foreign.height, image.height, 3);
    const auto values = toVector<float>((corners / toTensor(std::vector{width, height, width, height})).clamp(0, 1));
    for (size_t at = 0; at < values.size(); at += 4) {
        regions.push_back({{values[at], values[at + 1], std::max(0.0F, values[at + 2] - values[at]),
                            std::max(0.0F, values[at + 3] - values[at + 1])}});
    }
}

RegionSet regionsOf(const CaptionedImage& image, const FeatureSource& objects, const FeatureSource* attributes,
                    int64_t& width)
{
    RegionSet set{{wholePicture()}};
    const ImportedRegions ofObjects = readChecked(objects, image.id, width);
    appendRegions(ofObjects, image, set.regions);
    std::vector<Tensor> features{ofObjects.features.mean(0, true), ofObjects.features};
    if (attributes != nullptr) {
        const ImportedRegions ofAttributes = readChecked(*attributes, image.id, width);
        appendRegions(ofAttributes, image, set.regions);
        features.push_back(ofAttributes.features);
        set.attributeRegions = ofAttributes.features.size(0);
    }
    set.features = at::cat(features).to(at::kHalf);
    set.colours = at::zeros({std::ssize(set.regions), colourBins}, at::kHalf);
    return set;
}

/// One image that both have must have the same features in each, or two programs' features would be mixed.
void requireSameSource(const FeatureCache& cache, const std::vector<CaptionedImage>& images, const Sources& objects,
                       const Sources& attributes)
{
    const auto shared = std::ranges::find_if(images, [&](const CaptionedImage& image) {
        return cache.contains(image.id) && sourceOf(objects, image.id) != nullptr &&
               (attributes.empty() || sourceOf(attributes, image.id) != nullptr);
    });
    if (shared == images.end()) {
        return;
    }
    int64_t width = 0;
    const RegionSet again = regionsOf(*shared, *sourceOf(objects, shared->id), sourceOf(attributes, shared->id), width);
    const Tensor held = cache.read(shared->id).features;
    // Region 0 is a mean, which another processor may round otherwise.
    if (!held.slice(0, 1).equal(again.features.slice(0, 1))) {
        throw FileError(cache.folder(),
                        c10::str("it holds other features for image ", shared->id, ", so choose another folder"));
    }
}

} // namespace

std::vector<FeatureReport> importFeatures(const ImportJob& job, const Monitor& monitor)
{
    const Sources objects = openAll(job.objects, monitor);
    const Sources attributes = openAll(job.attributes, monitor);
    const FeatureOrigin origin{importedName, importedName, !attributes.empty()};
    std::vector<FeatureReport> reports;
    for (const Split split : job.splits) {
        auto images = readDataSet(job.data, split, Boxes::Skip).images;
        const Path folder = job.cache / splitName(split);
        const RunLock lock(folder);
        const FeatureCache cache(folder, &monitor);
        cache.requireOrigin(origin);
        FeatureReport report{.cached = cache.size()};
        report.absent = std::erase_if(images, [&](const CaptionedImage& image) {
            return !cache.contains(image.id) && (sourceOf(objects, image.id) == nullptr ||
                                                 (origin.hasAttributeSet && sourceOf(attributes, image.id) == nullptr));
        });
        requireSameSource(cache, images, objects, attributes);
        images.resize(std::min(images.size(), job.limit));
        std::erase_if(images, [&](const CaptionedImage& image) { return cache.contains(image.id); });

        FeatureCacheWriter writer(folder, origin);
        int64_t width = cache.shape().width;
        for (int64_t done = 0; const CaptionedImage& image : images) {
            writer.add(image.id, regionsOf(image, *sourceOf(objects, image.id), sourceOf(attributes, image.id), width));
            ++report.cached;
            monitor.progress({"Importing " + splitName(split), ++done, std::ssize(images)});
            if (monitor.stop.stop_requested()) {
                writer.flush();
                throw Cancelled();
            }
        }
        writer.flush();
        reports.push_back(report);
    }
    if (std::ranges::all_of(reports, [](const FeatureReport& report) { return report.cached == 0; })) {
        throw FileError(job.objects.front(), "none of its image ids is in " + job.data.path.string());
    }
    return reports;
}

} // namespace cnm::inline features
