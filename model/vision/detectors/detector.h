#pragma once

#include "base/pixels.h"
#include "spec/catalogue.h"
#include "trace/region.h"
#include "vision/layers/calibration.h"

#include <memory>
#include <span>

namespace cnm::inline vision {

/// Any number of threads may use one.
class Detector {
public:
    virtual ~Detector() = default;

    /// Each photo's objects that score at least `minScore`, with boxes as fractions. A label that is one of COCO's
    /// classes has an embedding of its own.
    [[nodiscard]] virtual std::vector<std::vector<Region>> detectAll(std::span<const PixelSource> photos,
                                                                     float minScore) const = 0;

    [[nodiscard]] std::vector<Region> detect(const PixelSource& photo, float minScore) const
    {
        return detectAll({&photo, 1}, minScore).front();
    }
};

struct DetectorSetup {
    const WeightsFinder& findWeights; ///< For a row of the catalogue.
    const Compute& compute;
    Calibration* calibration; ///< For frozen::Weights; may be null.
};

using DetectorFactory = std::unique_ptr<Detector>(const DetectorSetup&);

struct DetectorType {
    std::string name; ///< As models and feature caches record it.
    DetectorFactory* load;

    /// Names how a photo becomes region features with this detector. Models record it, so a change that they
    /// could not follow needs a new row.
    std::string preprocessing;
};

/// The table of detectors. The first is the default.
std::vector<DetectorType>& detectorTypes();

bool isDetector(const std::string& name);
const DetectorType& detectorOrDefault(const std::string& name);

} // namespace cnm::inline vision
