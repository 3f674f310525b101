#include "train/stages/live_backbone.h"

#include "spec/catalogue.h"
#include "tensor/workers.h"
#include "vision/regions/region_proposal.h"

namespace cnm::inline train {
namespace {

Path weightsOf(const FeatureCache& cache, const PhotoAccess& photos)
{
    if (!isBackbone(cache.origin().backbone)) {
        throw FileError(cache.folder(),
                        "its features were not made by this program, so their backbone cannot be tuned");
    }
    photos.require();
    return photos.findWeights(cache.origin().backbone);
}

Error photoIsGone(int64_t id)
{
    return Error(c10::str("a fine-tuned backbone reads the photos themselves, and that of image ", id, " is missing"));
}

} // namespace

LiveBackbone::LiveBackbone(const FeatureCache& cache, const PhotoAccess& photos, const Compute& compute)
    : m_name(cache.origin().backbone), m_photos(photos), m_compute{compute.device, at::kFloat},
      m_published(weightsOf(cache, photos))
{
}

NamedTensors LiveBackbone::tunableTensors() const
{
    NamedTensors tensors = cnm::tunableTensors(m_name, m_published);
    for (auto& [name, tensor] : tensors) {
        tensor = tensor.to(m_compute.device);
    }
    return tensors;
}

FeatureMaker LiveBackbone::forTraining(const TrainingSet& set) const
{
    for (const TrainingImage& image : set.images) {
        if (image.hasFeatures && image.photo.empty()) {
            throw photoIsGone(image.id);
        }
    }
    return [this, &set](const Model& model, const std::vector<Sample>& samples, const Tensor& cached) {
        const auto backbone = loadBackbone(m_name, m_published, m_compute, model.tunedBackbone);
        std::vector<PixelSource> pixels(samples.size());
        onFreeCores(samples.size(), [&](size_t index) { pixels[index] = m_photos.open(samples[index].image->photo); });
        std::vector<Tensor> photos;
        for (const FeatureGrid& grid : backbone->encodeAll(pixels)) {
            const Tensor features = featuresOf(grid, set.photoOf(*samples[photos.size()].image).regions);
            photos.push_back(at::cat({features, at::zeros({cached.size(1) - features.size(0), cached.size(2)})}));
        }
        return at::stack(photos);
    };
}

Evaluator::FeatureReplacer LiveBackbone::forEvaluation(const Model& model) const
{
    NamedTensors fixed;
    for (const auto& [name, tensor] : model.tunedBackbone) {
        fixed[name] = tensor.detach().clone();
    }
    const std::shared_ptr<const Backbone> backbone = loadBackbone(m_name, m_published, m_compute, fixed);
    return [backbone, open = m_photos.open](const CaptionedImage& image, const RegionSet& cached) {
        if (image.photo.empty()) {
            throw photoIsGone(image.id);
        }
        return featuresOf(backbone->encode(open(image.photo)), cached.regions);
    };
}

} // namespace cnm::inline train
