#pragma once

#include "hub/catalogue.h"
#include "net/vision/detr.h"
#include "net/vision/region_proposal.h"

namespace cnm {

inline constexpr int photosPerGpuBatch = 64;

/// The detector and one backbone: the one way from pixels to regions, for captioning and for training alike. Once they
/// are loaded, any number of threads may use it.
class PhotoEncoder {
public:
    explicit PhotoEncoder(Compute compute) : m_compute(std::move(compute)) {}

    /// Does nothing if it is loaded.
    void loadDetector(const WeightsFinder& findWeights);
    /// In place of the one before, since all of them would take 1.7 GB.
    void loadBackbone(const std::string& name, const WeightsFinder& findWeights, const NamedTensors& tuned = {});

    /// The backbone's, for the starter adapter.
    [[nodiscard]] const Classifier& classifier() const { return m_classifier; }

    [[nodiscard]] std::vector<Region> detect(const PixelSource& photo) const;
    [[nodiscard]] FeatureGrid see(const PixelSource& photo) const { return m_backbone->see(photo); }
    /// In one batch, which pays on a GPU. Without `detects`, there are no objects.
    [[nodiscard]] std::vector<Sighting> sightAll(std::span<const PixelSource> photos, bool detects) const;

private:
    Compute m_compute;
    std::unique_ptr<Detr> m_detector;
    std::unique_ptr<Backbone> m_backbone;
    Classifier m_classifier;
};

} // namespace cnm
