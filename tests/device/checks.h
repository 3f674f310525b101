#pragma once

#include "engine/api/engine.h"
#include "features/feature_extraction.h"

#include <map>

/// Comparisons of the GPU that openCompute() finds with the CPU. They need neither Qt nor a download.
namespace cnm::checks {

inline constexpr size_t madeUpPhotos = 5;

/// Seeded weights and made-up photos, in a folder that the caller removes.
class Bench {
public:
    explicit Bench(Path folder) : m_folder(std::move(folder)) {}

    [[nodiscard]] Path operator/(const std::string& name) const { return m_folder / name; }
    [[nodiscard]] Path weights(const std::string& network) const;
    [[nodiscard]] CaptionRequest request(int photo, const ModelChoice& cell = {}) const;
    /// For a data set of `madeUpPhotos` photos.
    [[nodiscard]] FeatureJob featureJob(const std::string& folder, ComputeChoice compute) const;

private:
    Path m_folder;
};

/// Stripes and blocks of colour that differ with the number.
PixelSource madeUpPhoto(int number);

/// For the rest of this process.
void breakCuda();

/// Each throws if the devices disagree.
using Checks = std::map<std::string, std::function<void(const Bench&)>>;

Checks ofNetworks();
Checks ofPhotos();
Checks ofSearch();
Checks ofTraining();

inline Checks all()
{
    Checks checks = ofNetworks();
    checks.merge(ofPhotos());
    checks.merge(ofSearch());
    checks.merge(ofTraining());
    return checks;
}

inline void require(bool holds, const std::string& otherwise)
{
    if (!holds) {
        throw Error(otherwise);
    }
}

inline void requireNear(double onGpu, double onCpu, double tolerance, const std::string& what)
{
    require(std::abs(onGpu - onCpu) <= tolerance,
            what + " is " + std::to_string(onGpu) + " on the GPU, and should be near " + std::to_string(onCpu));
}

inline constexpr ComputeChoice exactGpu{DeviceChoice::Cuda, PrecisionChoice::Float32};
inline constexpr ComputeChoice exactCpu{DeviceChoice::Cpu, PrecisionChoice::Float32};

} // namespace cnm::checks
