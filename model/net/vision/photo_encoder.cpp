#include "net/vision/photo_encoder.h"

#include <malloc.h>

namespace cnm {

void PhotoEncoder::loadDetector(const WeightsFinder& findWeights)
{
    if (!m_detector) {
        m_detector = std::make_unique<Detr>(TensorFile(findWeights(Detr::name)), m_compute);
    }
}

void PhotoEncoder::loadBackbone(const std::string& name, const WeightsFinder& findWeights, const NamedTensors& tuned)
{
    const Path file = findWeights(name);
    m_backbone.reset();
    {
        const TensorFile published(file);
        m_classifier = classifierOf(name, published);
        m_backbone = cnm::loadBackbone(name, published, m_compute, tuned);
    }
    malloc_trim(0); // The allocator would keep the last backbone's memory, and the file's.
}

std::vector<Region> PhotoEncoder::detect(const PixelSource& photo) const
{
    return m_detector->detect(photo, minCandidateScore);
}

std::vector<Sighting> PhotoEncoder::sightAll(std::span<const PixelSource> photos, bool detects) const
{
    const auto objects =
        detects ? m_detector->detectAll(photos, minCandidateScore) : std::vector<std::vector<Region>>(photos.size());
    std::vector<Sighting> sightings;
    for (FeatureGrid& grid : m_backbone->seeAll(photos)) {
        sightings.push_back({objects[sightings.size()], std::move(grid)});
    }
    return sightings;
}

} // namespace cnm
