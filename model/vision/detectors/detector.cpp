#include "vision/detectors/detector.h"

#include <algorithm>

namespace cnm::inline vision {

DetectorFactory loadDetr;

std::vector<DetectorType>& detectorTypes()
{
    static std::vector<DetectorType> types{
        {"detr_resnet50", loadDetr, "squash-224-512-v1"},
    };
    return types;
}

bool isDetector(const std::string& name)
{
    return detectorOrDefault(name).name == name;
}

const DetectorType& detectorOrDefault(const std::string& name)
{
    const auto found = std::ranges::find(detectorTypes(), name, &DetectorType::name);
    return found != detectorTypes().end() ? *found : detectorTypes().front();
}

} // namespace cnm::inline vision
