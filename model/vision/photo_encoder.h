#pragma once

#include "base/progress.h"
#include "spec/catalogue.h"
#include "vision/detectors/detector.h"
#include "vision/regions/region_proposal.h"

namespace cnm::inline vision {

/// The detector and one backbone: the one way from pixels to regions, for captioning and for training alike. Once they
/// are loaded, any number of threads may use it.
class PhotoEncoder {
public:
    explicit PhotoEncoder(Compute compute) : m_compute(std::move(compute)) {}

    /// The one to use from now on. Before that, and under a name that is no detector's, no objects are found.
    void loadDetector(const std::string& name, const WeightsFinder& findWeights);

    /// In place of the one before, since all of them would take 1.7 GB.
    void loadBackbone(const std::string& name, const WeightsFinder& findWeights, const NamedTensors& tuned = {});

    /// The backbone's, for the starter adapter.
    [[nodiscard]] const Classifier& classifier() const { return m_classifier; }

    [[nodiscard]] std::vector<std::vector<Region>> detectAll(std::span<const PixelSource> photos) const;
    [[nodiscard]] FeatureGrid encode(const PixelSource& photo) const { return m_backbone->encode(photo); }
    /// A GPU takes them as one batch.
    [[nodiscard]] std::vector<EncodedPhoto> encodeAll(std::span<const PixelSource> photos,
                                                      const std::stop_token& stop = {}) const;

private:
    Compute m_compute;
    std::map<std::string, std::unique_ptr<Detector>> m_detectors;
    const Detector* m_detector = nullptr;
    std::unique_ptr<Backbone> m_backbone;
    Classifier m_classifier;
};

} // namespace cnm::inline vision
