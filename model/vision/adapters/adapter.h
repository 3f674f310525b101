#pragma once

#include "tensor/layers/layers.h"
#include "vision/backbones/backbone.h"

namespace cnm::inline vision {

/// Which features an adapter takes and gives.
struct AdapterEnds {
    std::string
        from; ///< A backbone; empty for the starter, which reads any classifier's ranking of ImageNet's classes.
    std::string to;
};

/// Lets a captioner read another backbone than its own: one linear map for the whole picture, and one for boxes.
class Adapter {
public:
    static constexpr std::array mapNames{"whole", "boxes"};
    /// Measured, not learned: each holds a run of channels for each map.
    static constexpr const char* meanName = "statistics.input_mean";
    static constexpr const char* scaleName = "statistics.input_inverse_deviation";

    Adapter(AdapterEnds ends, Parameters parameters);
    static Adapter read(const TensorFile& file, at::Device device);
    void save(const Path& file) const;

    [[nodiscard]] const AdapterEnds& ends() const { return m_ends; }
    [[nodiscard]] const char* kind() const { return m_ends.from.empty() ? "starter" : "fitted"; }
    [[nodiscard]] const NamedTensors& parameters() const { return m_parameters.all(); }

    /// Throws, blaming `file`, unless it joins these two.
    void requireEnds(const std::string& from, const std::string& to, const Path& file) const;

    /// What the maps read of [..., channels] features. Only the starter needs the backbone's classifier.
    [[nodiscard]] Tensor inputsOf(const Tensor& features, const Classifier& classifier) const;

    /// [..., regions, channels] to the other backbone's channels, on the adapter's device. Region 0 is the whole
    /// picture.
    Tensor operator()(const Tensor& features, const Classifier& classifier) const;

private:
    AdapterEnds m_ends;
    Parameters m_parameters;
    Tensor m_mean;
    Tensor m_scale;
    std::vector<Dense> m_maps;
};

} // namespace cnm::inline vision
