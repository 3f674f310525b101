#pragma once

#include "spec/architecture.h"
#include "tensor/layers/layers.h"
#include "tensor/layers/lstm.h"
#include "vision/regions/region_packing.h"

#include <functional>

/// What all attention types share. A network serves several sources at once: CNM's visual modules, or the one grid of a
/// classical decoder.
namespace cnm::inline captioner {

/// Where in a decoder the network sits.
struct AttentionSetup {
    Parameters* parameters = nullptr;
    std::string name;
    std::vector<std::string> sources;
    int64_t width = 0; ///< Of the sources' vectors, and of what is returned for each.
    int64_t lstmInputs = 0;
    Architecture architecture;

    [[nodiscard]] Dense dense(const std::string& part, int64_t inputs, int64_t outputs) const
    {
        return {*parameters, name + "." + part, inputs, outputs};
    }
};

/// What there is to look at. It is the same for every word.
struct AttentionMemory {
    std::vector<Tensor> packed; ///< For each source: [visible regions, width].
    Tensor vectors;             ///< The same, padded: [photos, sources, regions, width].
    Tensor readable;            ///< [photos, sources, regions]: 1 where the source may be looked at.
    const RegionPacking* packing = nullptr;
};

/// All by row.
struct AttentionQuery {
    Tensor state;
    Tensor lstmInput; ///< With the LSTM's previous state. Undefined, like the next, if attention comes before the LSTM.
    Tensor lstmCell;
    Tensor photoOfRow;
    Tensor pointed; ///< See AttentionInput.
};

/// Each starts [rows, sources]. The last three are undefined for a type that lacks them.
struct AttentionOutput {
    Tensor weights; ///< Over the regions. With the sentinel's share they sum to 1.
    Tensor vectors;
    Tensor gate;
    Tensor sentinel;
    Tensor heads; ///< [rows, sources, heads, regions]; `weights` is their mean.
};

using AttentionStep = std::function<AttentionOutput(const AttentionQuery&)>;

class AttentionNetwork {
public:
    virtual ~AttentionNetwork() = default;

    /// The memory that begin() is to get.
    [[nodiscard]] virtual AttentionMemory refine(const AttentionMemory& memory, const Dropout& /*dropout*/) const
    {
        return memory;
    }

    /// Does what is needed once for some photos, and returns what runs at each word.
    [[nodiscard]] virtual AttentionStep begin(const AttentionMemory& memory) const = 0;
};

using SharedAttention = std::shared_ptr<const AttentionNetwork>;

/// `type` is one of attentionNames().
SharedAttention makeAttention(const std::string& type, const AttentionSetup& place);

SharedAttention softAttention(const AttentionSetup& place);
SharedAttention spatialAttention(const AttentionSetup& place);
SharedAttention adaptiveAttention(const AttentionSetup& place);
SharedAttention attentionOnAttention(const AttentionSetup& place);

/// Packed vectors of each source as [photos, sources, regions, width].
Tensor padded(const std::vector<Tensor>& packed, const RegionPacking& packing);

} // namespace cnm::inline captioner
