#include "features/cache_precision.h"

#include "tensor/one_dnn.h"
#include "tensor/processor.h"
#include "vision/photo_encoder.h"

namespace cnm::inline features {
namespace {

// These are shares of the features' length.
constexpr float roundingOfStorage = 0.002F;
constexpr float roundingOfBFloat16 = 0.05F; ///< It has moved DINOv2's features by 0.03 between versions.
constexpr float leastBetweenInt8s = 0.02F;  ///< Those of processors with and without VNNI lie further apart.

std::optional<CachedSample> sampleOfSplit(const FeatureJob& job, const FeatureCache& cache, const DataSet& data)
{
    for (const CaptionedImage& image : data.images) {
        try {
            if (!image.photo.empty() && cache.contains(image.id) && !cache.isStale(image, false)) {
                return CachedSample{job.photos.open(image.photo), cache.read(image.id).features[0].to(at::kFloat)};
            }
        } catch (const FileError&) {
            continue; // Any other photo does as well.
        }
    }
    return std::nullopt;
}

/// The likeliest first. A GPU that was given float32 keeps to it, since its float16 may be slow or faulty.
std::vector<Compute> precisionsOn(const Compute& chosen, const std::string& recorded)
{
    using enum Int8Layers;
    std::vector layers{None};
    if (chosen.device.is_cpu() && hasOneDnn()) {
        // A cache that records nothing had int8 convolutions by default where there was VNNI.
        layers = processorHasVnni() ? std::vector{Convolutions, None, All} : std::vector{None, Convolutions, All};
    }
    std::vector all{chosen};
    for (const at::ScalarType type : {at::kFloat, at::kBFloat16, at::kHalf}) {
        for (const Int8Layers int8 : layers) {
            Compute other = chosen;
            other.int8 = int8;
            other.visionType = type;
            if (other.precision() != chosen.precision() &&
                (chosen.device.is_cpu() || chosen.visionType != at::kFloat)) {
                all.push_back(other);
            }
        }
    }
    std::ranges::stable_partition(all, [&](const Compute& compute) { return compute.precision() == recorded; });
    return all;
}

float distanceFrom(const CachedSample& sample, const Compute& compute, const FeatureJob& job)
{
    PhotoEncoder encoder(compute);
    encoder.loadBackbone(job.backbone, job.photos.findWeights);
    const Tensor again = featuresOf(encoder.encode(sample.photo), {wholePicture()})[0].to(at::kCPU, at::kFloat);
    return ((again - sample.features).norm() / sample.features.norm()).item<float>();
}

std::optional<Compute> findPrecision(const Compute& chosen, const FeatureJob& job,
                                     const std::optional<CachedSample>& sample, const std::string& recorded)
{
    const std::vector<Compute> all = precisionsOn(chosen, recorded);
    if (!sample) {
        return recorded.empty() || all.front().precision() == recorded ? std::optional(all.front()) : std::nullopt;
    }
    std::optional<Compute> nearest;
    float least = recorded.find("int8 and") != std::string::npos ? leastBetweenInt8s : roundingOfBFloat16;
    for (const Compute& compute : all) {
        if (const float distance = distanceFrom(*sample, compute, job); distance < least) {
            nearest = compute;
            least = distance;
            if (distance < roundingOfStorage || compute.precision() == recorded) {
                break;
            }
        }
    }
    return nearest;
}

} // namespace

std::optional<CachedSample> sampleOfCache(const FeatureJob& job, const FeatureCache& cache, const DataSet& data)
{
    std::optional<CachedSample> sample = sampleOfSplit(job, cache, data);
    for (const Split split : {Split::Dev, Split::Val, Split::Test, Split::Train}) { // The largest is opened last.
        try {
            if (!sample && split != job.split) {
                if (const FeatureCache other(job.cache / splitName(split)); other.origin().backbone == job.backbone) {
                    sample = sampleOfSplit(job, other, readDataSet(job.data, split, Boxes::Skip));
                }
            }
        } catch (const Error&) {
            continue; // That split is damaged, or this data does not have it.
        }
    }
    return sample;
}

Compute inPrecisionOfCache(const Compute& chosen, const FeatureJob& job, const std::optional<CachedSample>& sample,
                           const Monitor& monitor)
{
    const std::string recorded = noteOfCache(job.cache, "precision");
    const std::optional<Compute> same = findPrecision(chosen, job, sample, recorded);
    if (!same) {
        throw FileError(job.cache,
                        "its features were computed " + (recorded.empty() ? "" : "in " + recorded + " ") +
                            "by another version or device, and those of this one must not be mixed with them, "
                            "so choose another folder for more photos. This cache stays usable as it is");
    }
    if (same->precision() != chosen.precision()) {
        if (job.compute.precision != PrecisionChoice::Auto) {
            throw FileError(job.cache, "it holds features computed in " + same->precision() +
                                           ", which must not be mixed with those in " + chosen.precision() +
                                           ", so leave --precision out, or choose another folder");
        }
        monitor.message("Computing in " + same->precision() + ", like the rest of " + job.cache.string());
    }
    return *same;
}

} // namespace cnm::inline features
