#pragma once

#include "captioner/model.h"
#include "train/adapters/adapter_fitting.h"
#include "vision/adapters/adapter.h"
#include "vision/photo_encoder.h"

namespace cnm::inline train {

/// Sets a new adapter against the one in use. The model captions a photo through its own backbone, and an adapter is
/// as good as the probability that the model gives those words through it.
class AdapterTrial {
public:
    struct Networks {
        const Model& model;
        const PhotoEncoder& target; ///< With the model's own backbone, and the detector if the model needs it.
        const PhotoEncoder& adapted;
    };

    AdapterTrial(const Networks& networks, const Adapter& fitted, const Adapter& inUse)
        : m_networks(networks), m_adapters{&fitted, &inUse}
    {
    }

    /// The mean log-probability of a word through the new adapter, and through the other. Any thread may call this.
    [[nodiscard]] std::array<double, 2> likelihoodsOn(const PixelSource& photo) const;

    /// Of what likelihoodsOn() gave for some photos.
    static AdapterComparison resultOf(const std::vector<std::array<double, 2>>& likelihoods);

private:
    Networks m_networks;
    std::array<const Adapter*, 2> m_adapters;
};

} // namespace cnm::inline train
