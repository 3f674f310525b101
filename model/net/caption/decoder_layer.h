#pragma once

#include "net/caption/attention/network.h"
#include "net/caption/dictionary.h"

namespace cnm {

/// What all layers read. Each row is one caption in the making.
struct SharedState {
    Tensor readable;   ///< [photos, visual modules, regions]: 1 where the module may look.
    Tensor photoOfRow; ///< [rows]
    Tensor unmuted;    ///< [rows, 4]: 1, or 0 for a muted module.
    const Dictionary* dictionary = nullptr;
    /// These two are for the coming word, and undefined unless an edit needs them.
    Tensor free;    ///< [rows, 4]: 0 for a module whose weight is set, so that the controller gives it no more.
    Tensor pointed; ///< See AttentionInput.
};

/// The layers that run at every word. Those that a variant lacks stay empty.
template <typename Layer>
struct WordLayers {
    Layer firstGates;
    Layer function;
    Layer controllerGates;
    Layer moduleLogits;
    Layer dictionaryQuery;
    Layer secondGates;
};

struct LayerState {
    WordLayers<SequenceLinear> layers;
    Look look;
    Tensor pooledGates; ///< LSTM1's input from the pooled means, which is the same for every word.
    LstmState first;
    LstmState controller;
    LstmState second;
};

struct LayerStep {
    Glance glance;
    Tensor moduleLogits;  ///< [rows, 4]: the controller's own choice. Undefined without one, like the next.
    Tensor moduleWeights; ///< [rows, 4]: what was used, after edits.
    Tensor output;
};

/// One top-down decoder with its attention networks, FUNCTION module and controller (the paper's Tables 9 to 12).
class DecoderLayer {
public:
    DecoderLayer(Parameters& parameters, const std::string& name, const Architecture& architecture,
                 const std::string& attention);

    /// `pooled` is [rows, visual modules x moduleWidth].
    [[nodiscard]] LayerState begin(const Scene& scene, const Tensor& pooled, const Dropout& dropout) const;

    /// `imposed` is [rows, 4]: weights that replace the controller's, or zeros to leave it free.
    LayerStep step(const Tensor& input, const Tensor& imposed, const SharedState& shared, LayerState& state,
                   const Dropout& dropout) const;

private:
    /// Eq. 8: the modules' vectors, weighed and joined. Sets the controller's part of `step`.
    Tensor fuse(const Tensor& attended, const Tensor& imposed, const SharedState& shared, LayerState& state,
                const Dropout& dropout, LayerStep& step) const;

    Architecture m_architecture;
    Dense m_pooledGates;
    SharedAttention m_attention;
    WordLayers<Dense> m_layers;
};

} // namespace cnm
