#pragma once

#include "base/error.h"
#include "base/pixels.h"
#include "tensor/device.h"
#include "tensor/safetensors.h"
#include "trace/region.h"

#include <functional>
#include <memory>
#include <span>

namespace cnm::inline vision {

/// What a backbone saw, in float32 on the CPU.
struct FeatureGrid {
    Tensor whole; ///< [channels]; undefined if there is a `pool`.
    Tensor cells; ///< [rows, columns, channels]
    /// A backbone's own way from its cells to [regions, channels]. Without one, a region is the mean of its cells.
    std::function<Tensor(const Tensor& cells, const std::vector<Region>& regions)> pool;
    /// What follows `pool`, row by row. It reads large matrices, so the regions of many photos should pass together.
    std::function<Tensor(const Tensor& pooled)> project;
};

class Backbone {
public:
    virtual ~Backbone() = default;
    [[nodiscard]] FeatureGrid encode(const PixelSource& photo) const { return encodeAll({&photo, 1}).front(); }
    /// In one batch, which pays on a GPU.
    [[nodiscard]] virtual std::vector<FeatureGrid> encodeAll(std::span<const PixelSource> photos) const = 0;
};

inline constexpr int64_t imageNetClasses = 1000;

/// A CNN's last layer, which scores ImageNet's classes from a mean of its features.
struct Classifier {
    Tensor weight;
    Tensor bias;
};

/// `name` is one of backboneNames(). `tuned` replaces published tensors of the same names; if those require gradients,
/// so does what the backbone sees.
std::unique_ptr<Backbone> loadBackbone(const std::string& name, const TensorFile& published, const Compute& compute,
                                       const NamedTensors& tuned = {});

/// Copies of the tensors that fine-tuning changes. The stem, a CNN's first stage and the batch statistics stay.
NamedTensors tunableTensors(const std::string& name, const TensorFile& published);

/// On the CPU. Its tensors are undefined for a backbone that has none.
Classifier classifierOf(const std::string& name, const TensorFile& published);

} // namespace cnm::inline vision
