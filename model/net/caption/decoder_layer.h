#pragma once

#include "net/caption/attention.h"
#include "net/caption/dictionary.h"
#include "net/caption/lstm.h"
#include "net/caption/region_packing.h"

namespace cnm {

/// What all layers read. Each row is one caption in the making.
struct SharedState {
    Tensor vectors;    ///< [photos, visual modules, regions, moduleWidth]
    Tensor readable;   ///< [photos, visual modules, regions]: 1 where the module may look.
    Tensor photoOfRow; ///< [rows]
    Tensor unmuted;    ///< [rows, 4]: 1, or 0 for a muted module.
    const Dictionary* dictionary = nullptr;
};

/// The layers that run at every word. Those that a variant lacks stay empty.
template <typename Layer>
struct WordLayers {
    Layer firstGates;
    Layer queries;
    Layer function;
    Layer controllerGates;
    Layer moduleLogits;
    Layer dictionaryQuery;
    Layer secondGates;
};

struct LayerState {
    WordLayers<SequenceLinear> layers;
    Tensor keys;        ///< [photos, visual modules, regions, attentionWidth]
    Tensor pooledGates; ///< LSTM1's input from the pooled means, which is the same for every word.
    LstmState first;
    LstmState controller;
    LstmState second;
};

struct LayerStep {
    Tensor attention;     ///< [rows, visual modules, regions]
    Tensor moduleLogits;  ///< [rows, 4]: the controller's own choice. Undefined without one, like the next.
    Tensor moduleWeights; ///< [rows, 4]: what was used, after edits.
    Tensor output;
};

/// One top-down decoder with its attention networks, FUNCTION module and controller (the paper's Tables 9 to 12).
class DecoderLayer {
public:
    DecoderLayer(Parameters& parameters, const std::string& name, const Architecture& architecture);

    /// `vectors` has each visual module's packed regions, and `pooled` is [rows, visual modules x moduleWidth].
    [[nodiscard]] LayerState begin(const std::vector<Tensor>& vectors, const RegionPacking& packing,
                                   const Tensor& pooled) const;

    /// `imposed` is [rows, 4]: weights that replace the controller's, or zeros to leave it free.
    LayerStep step(const Tensor& input, const Tensor& imposed, const SharedState& shared, LayerState& state,
                   const Dropout& dropout) const;

private:
    /// Eq. 8: the modules' vectors, weighed and joined. Sets the controller's part of `step`.
    Tensor fuse(const Tensor& attended, const Tensor& imposed, const SharedState& shared, LayerState& state,
                const Dropout& dropout, LayerStep& step) const;

    Architecture m_architecture;
    Dense m_pooledGates;
    std::vector<Dense> m_keys;
    Tensor m_attentionScorer;
    WordLayers<Dense> m_layers;
};

} // namespace cnm
