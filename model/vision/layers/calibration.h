#pragma once

#include "tensor/device.h"
#include "tensor/safetensors.h"

#include <memory>
#include <optional>

namespace cnm::inline vision {

/// The range of the values that the convolutions of a pretrained network met on training photos, which int8 needs.
class Calibration {
public:
    /// An empty one, which the layers built with it fill as they run in float32.
    Calibration() = default;
    explicit Calibration(const Path& file) : m_file(file) {}

    /// For the published weights of this network, if we have one and int8 is wanted.
    static std::unique_ptr<Calibration> shipped(const std::string& network, const Compute& compute);

    static std::string fileName(const std::string& network) { return network + ".safetensors"; }

    [[nodiscard]] bool isRecording() const { return !m_file; }

    /// [2, channels]: the lowest values, then the highest.
    Tensor range(const std::string& name, int64_t channels);

    void save(const Path& file) const;

private:
    std::optional<TensorFile> m_file;
    NamedTensors m_recorded;
};

/// Widens a range of one channel in place, if it is defined.
void widenRange(const Tensor& range, const Tensor& values);

} // namespace cnm::inline vision
