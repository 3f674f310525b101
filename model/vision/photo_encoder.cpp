#include "vision/photo_encoder.h"

#include <malloc.h>

namespace cnm::inline vision {

void PhotoEncoder::loadDetector(const std::string& name, const WeightsFinder& findWeights)
{
    if (isDetector(name) && !m_detectors.contains(name)) {
        const auto calibration = Calibration::shipped(name, m_compute);
        m_detectors.emplace(name, detectorOrDefault(name).load({findWeights, m_compute, calibration.get()}));
    }
    m_detector = isDetector(name) ? m_detectors.at(name).get() : nullptr;
}

void PhotoEncoder::loadBackbone(const std::string& name, const WeightsFinder& findWeights, const NamedTensors& tuned)
{
    const Path file = findWeights(name);
    m_backbone.reset();
    {
        const TensorFile published(file, TensorFile::Reading::OnDemand);
        m_classifier = classifierOf(name, published);
        m_backbone = cnm::loadBackbone(name, published, m_compute, tuned);
    }
    malloc_trim(0); // The allocator would keep the last backbone's memory, and what loading needed.
}

std::vector<std::vector<Region>> PhotoEncoder::detectAll(std::span<const PixelSource> photos) const
{
    return m_detector != nullptr ? m_detector->detectAll(photos, minCandidateScore)
                                 : std::vector<std::vector<Region>>(photos.size());
}

std::vector<EncodedPhoto> PhotoEncoder::encodeAll(std::span<const PixelSource> photos,
                                                  const std::stop_token& stop) const
{
    // A batch of pictures would overflow a core's cache.
    const size_t together = m_compute.device.is_cpu() ? 1 : photos.size();
    std::vector<EncodedPhoto> encodedPhotos;
    for (; !photos.empty(); photos = photos.subspan(together)) {
        throwIfStopped(stop);
        const auto objects = detectAll(photos.first(together));
        for (size_t photo = 0; FeatureGrid& grid : m_backbone->encodeAll(photos.first(together))) {
            encodedPhotos.push_back({objects[photo++], std::move(grid)});
        }
    }
    return encodedPhotos;
}

} // namespace cnm::inline vision
