#pragma once

#include "tensor/layers/layers.h"
#include "vision/backbones/backbone.h"
#include "vision/regions/region_batch.h"

namespace cnm::inline vision {

/// Which features an adapter takes and gives.
struct AdapterEnds {
    /// A backbone; empty for the starter, which reads any classifier's ranking of ImageNet's classes.
    std::string from;
    std::string to;
};

/// Lets a captioner read another backbone than its own. A linear map makes a first guess for each region. Two layers
/// correct it from the guess for the whole picture, the region's box and its label.
class Adapter {
public:
    /// Files of format 1 have no correction, and a map of its own for the whole picture.
    enum class Design : uint8_t { Corrected, TwoMaps };

    Adapter(AdapterEnds ends, Parameters parameters, Design design = Design::Corrected);
    static Adapter read(const TensorFile& file, at::Device device);
    void save(const Path& file) const;

    [[nodiscard]] const AdapterEnds& ends() const { return m_ends; }
    [[nodiscard]] const char* kind() const { return m_ends.from.empty() ? "starter" : "fitted"; }
    [[nodiscard]] const NamedTensors& parameters() const { return m_parameters.all(); }

    /// Throws, blaming `file`, unless it joins these two.
    void requireEnds(const std::string& from, const std::string& to, const Path& file) const;

    /// Makes a new adapter ready to learn from rows of features like these, and like the other backbone's.
    void startFrom(const Tensor& features, const Classifier& classifier, const Tensor& targets) const;

    /// The other backbone's features, on the adapter's device. Only the starter needs the backbone's classifier.
    Tensor operator()(const RegionBatch& photos, const Classifier& classifier, const Dropout& dropout = {}) const;
    Tensor operator()(const RegionSet& photo, const Classifier& classifier) const;

private:
    [[nodiscard]] Tensor inputsOf(const Tensor& features, const Classifier& classifier) const;

    AdapterEnds m_ends;
    Parameters m_parameters;
    Tensor m_mean; ///< A row for each map, like the next.
    Tensor m_scale;
    std::vector<Dense> m_maps;
    Dense m_ofRegion;
    Dense m_ofWhole;
    Tensor m_labels;
    Dense m_correction;
};

} // namespace cnm::inline vision
